"""What many people take: lately, more and more, or at all."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from semum.recommend.results import Reason
from semum.recommend.signals.arrays import Array, carried
from semum.recommend.signals.base import Changes, Reading
from semum.recommend.signals.history import Clock, History, Pairs, Person

SPANS = np.array([0.002, 0.01, 0.05, 0.2, 0.75, np.inf])  # the ages at which an activity counts 1/e
LATELY = 2  # the span that reasons call "lately"


@dataclass
class Popularity:
    """For each item, `counts` of people in each span, and the `ages` of its last and first activity.

    `absences` are the sorted ages of everybody's last activity.
    """

    name: ClassVar[str] = "popularity"
    weights: ClassVar[Mapping[str, float]] = {
        **{f"span {span}": 0.05 for span in SPANS},
        **{"rate": 0.2, "idle": 0.0, "age": 0.0, "known": 0.0},
    }

    counts: Array
    ages: Array
    absences: Array
    least_people: int

    @classmethod
    def fit(cls, history: History) -> "Popularity":
        pairs, clock = history.pairs, history.clock
        absences = np.sort(clock.age(pairs.last[np.unique(pairs.person, return_index=True)[1]]))
        blank = np.zeros((history.size, len(SPANS))), np.zeros((history.size, 2))
        return cls(*blank, absences, history.settings.least_people).counting(pairs, clock)

    def counting(self, pairs: Pairs, clock: Clock) -> Self:
        """With more activities."""
        counts, ages, age = self.counts.copy(), self.ages.copy(), clock.age(pairs.last)
        ages[pairs.item[counts[pairs.item, -1] == 0], 0] = 1
        np.add.at(counts, pairs.item, np.exp(-age[:, None] / SPANS))
        np.minimum.at(ages[:, 0], pairs.item, age)
        np.maximum.at(ages[:, 1], pairs.item, clock.age(pairs.first))
        return replace(self, counts=counts, ages=ages)

    def moved(self, changes: Changes) -> Self:
        return replace(self, counts=carried(self.counts, changes.origin), ages=carried(self.ages, changes.origin))

    def read(self, person: Person) -> Reading:
        leads = list(self._measures[1 : len(SPANS) + 1])
        return Reading(leads, lambda items: list(self._measures[:, items]), self._explain)

    @cached_property
    def _measures(self) -> Array:
        people, (idle, age) = self.counts[:, -1], self.ages.T
        shares = self.counts / (self.counts.sum(axis=0) + 1e-9)
        rate = people / (5 + np.searchsorted(self.absences, age, "right"))  # among those who could have taken it
        measures = np.vstack([shares.T, rate, np.sqrt(idle), np.sqrt(age), np.ones(len(people))])
        return np.array(measures * (people >= self.least_people), np.float32, order="C")

    def _explain(self, items: Array) -> list[list[Reason]]:
        def reasons(lately: float, ever: float) -> list[Reason]:
            return [Reason(self.name, "popular lately" if lately > ever else "popular", 1)] if ever else []

        return [reasons(self._measures[LATELY, item], self._measures[len(SPANS) - 1, item]) for item in items]
