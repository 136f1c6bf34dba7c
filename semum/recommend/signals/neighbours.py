"""Collaborative filtering: what similar people take.

People are alike by their items, and by whatever the signals before this one added to their kinship. The ridge measures
are EASE (Steck, 2019) in its dual form over that kinship, so their cost depends on the number of peers alone.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csc_array, csr_array

from semum.recommend.results import Reason
from semum.recommend.signals.arrays import Array, carried, inverse, scaled_rows, unit, unit_rows
from semum.recommend.signals.base import Changes, Reading
from semum.recommend.signals.history import History, Person

KINSHIP = 3
PENALTY = 8


@dataclass
class Neighbours:
    """The matrices have a row for each item and a column for each peer. `taken` and `present` hold common items."""

    name: ClassVar[str] = "people"
    weights: ClassVar[Mapping[str, float]] = {
        "ridge": 0.2,
        "present ridge": 0.1,
        "latest ridge": 0.05,
        "nearest": 0.1,
        "present nearest": 0.1,
        "niche": 0.05,
    }

    takers: Array
    tastes: csr_array
    taken: csr_array
    present: csr_array
    sizes: Array
    solver: Array
    least_people: int

    @classmethod
    def fit(cls, history: History) -> "Neighbours":
        items = history.pairs.item
        tastes = unit_rows(csr_array(history.by_peer(_rarity(history.takers[items])).T))
        kinship = history.kinship + KINSHIP * (tastes @ tastes.T).toarray()
        return cls(
            history.takers,
            csr_array(tastes.T),
            scaled_rows(history.by_peer(np.ones(len(items))), history.is_common),
            scaled_rows(history.by_peer(history.views[2]), history.is_common),
            np.diff(tastes.indptr),
            np.linalg.inv(kinship + PENALTY * np.eye(len(kinship))).astype(np.float32),
            history.settings.least_people,
        )

    def moved(self, changes: Changes) -> Self:
        names = "takers", "tastes", "taken", "present"
        return replace(self, **{name: carried(getattr(self, name), changes.origin) for name in names})

    def read(self, person: Person) -> Reading:
        own, rarity = self.tastes[person.items].T, _rarity(self.takers[person.items])
        alike, of_late = (own @ unit(weights * rarity) for weights in (person.lasting, person.latest))
        # One pass over the solver, in this thread: `@` waits for BLAS's threads, which stall on a busy machine.
        ridge, latest_ridge = np.vecdot(self.solver[:, None], np.array([person.kinship + KINSHIP * alike, of_late])).T
        if person.peer is not None:
            alike[person.peer] = 0
        alike *= inverse(alike.max(initial=0))
        taken, present, fame = self._by_peer
        measures = [
            taken @ ridge,
            present @ ridge,
            taken @ latest_ridge,
            taken @ alike**2,
            present @ alike**2,
            taken @ (alike * inverse(np.sqrt(self.sizes))) / fame,
        ]

        def explain(items: Array) -> list[list[Reason]]:
            text = "chosen by people like you" + (" or whom you follow" if person.follows else "")
            together = (self.taken[items] @ self.taken[person.items].T).toarray()
            affinity = together * (together >= self.least_people) * rarity * person.lasting
            texts = [f"{text}, along with {person.label(each)}" if each.any() else text for each in affinity]
            return [[Reason(self.name, each, 1)] for each in texts]

        return Reading([*measures[:3], measures[-1]], lambda items: [each[items] for each in measures], explain)

    @cached_property
    def _by_peer(self) -> tuple[csc_array, csc_array, Array]:
        """Most items have few takers, so products are quicker by column."""
        return self.taken.tocsc(), self.present.tocsc(), (self.takers + 2) ** 0.6


def _rarity(takers: Array) -> Array:
    return inverse(np.sqrt(takers + 2))
