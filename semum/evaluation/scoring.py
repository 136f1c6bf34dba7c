"""Each person's metrics under each strategy. People are independent, so any share of them can be scored apart."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from semum import progress
from semum.evaluation.contenders import YARDSTICKS, Contender, index_for
from semum.evaluation.metrics import measure, metric_names
from semum.evaluation.protocol import Split
from semum.profiles.model import Model
from semum.profiles.sparse import Floats
from semum.profiles.strategy import Plan, Strategy
from semum.recommend.eligibility import candidate_mask, excluded
from semum.recommend.results import Ask, Recommender
from semum.recommend.vectors import ItemVectors
from semum.store.names import digest
from semum.store.snapshot import Snapshot

PEOPLE_AT_ONCE = 32


def score_people(
    snapshot: Snapshot,
    contenders: Sequence[Contender],
    users: Sequence[str],
    split: Split,
    recommenders: Mapping[str, Recommender],
) -> Floats:
    """An array of contenders by people by metrics."""
    scorer, top = _Scorer(snapshot, users, split, recommenders), split.protocol.top
    plans = [Plan(each.view(snapshot), replace(each.strategy, at=split.cutoff)) for each in contenders]
    positions = scorer.base.index.catalogue.positions
    relevant = [[positions[id] for id in split.relevant[user]] for user in users]
    allowed, barred = candidate_mask(scorer.base, split.candidates), excluded(scorer.base, users)
    metrics = np.zeros((len(contenders), len(users), len(metric_names(top))))
    # In this order, one strategy's item vectors serve the next.
    order = sorted(range(len(plans)), key=lambda number: (plans[number].extend, plans[number].weighting))
    for number in progress.track(order, "Evaluating strategies", len(order)):
        for person, scores in enumerate(scorer.scores(contenders[number], plans[number])):
            eligible = scores * allowed
            eligible[barred[person]] = 0
            metrics[number, person] = measure(eligible, relevant[person], top)
    return metrics


class _Scorer:
    """Gives each person a score for every item of the catalogue."""

    def __init__(
        self, snapshot: Snapshot, users: Sequence[str], split: Split, recommenders: Mapping[str, Recommender]
    ) -> None:
        self.base = Model(Plan(snapshot, Strategy(at=split.cutoff, undated=False)))
        self._catalogue = self.base.index.catalogue
        self._users = users
        self._split = split
        self._recommenders = recommenders
        self._frequencies: dict[object, csr_array] = {}

    def scores(self, contender: Contender, plan: Plan) -> Iterator[Floats]:
        if contender.recommender in YARDSTICKS:
            return self._shuffled(self._popularity if contender.recommender == "popularity" else 0)
        model = Model(plan, index_for(plan.snapshot, self.base.snapshot))
        if contender.recommender == "cosine":
            return self._cosines(model)
        return self._ranked(self._recommenders[contender.recommender], model)

    @cached_property
    def _popularity(self) -> Floats:
        return np.array([self._split.candidates.get(id, 0) for id in self._catalogue.ids], float)

    def _shuffled(self, counts: Floats | int) -> Iterator[Floats]:
        """Ties fall at random, because ids often tell an item's age."""
        for user in self._users:
            random = np.random.default_rng([self._split.protocol.seed, int(digest(user), 16)])
            yield counts + 1 - random.random(len(self._catalogue.ids))

    def _cosines(self, model: Model) -> Iterator[Floats]:
        """Strategies that differ only in weighting and extension share one reading of the evidence."""
        strategy = replace(model.plan.strategy, weighting=None, extend=None)
        evidence = strategy, repr(model.snapshot.settings), tuple(model.index.edges.by_extension)
        if evidence not in self._frequencies:
            self._frequencies[evidence] = model.frequencies(self._users)
        for start in range(0, len(self._users), PEOPLE_AT_ONCE):
            some = slice(start, start + PEOPLE_AT_ONCE)
            profiles = model.profiles(self._users[some], self._frequencies[evidence][some])
            yield from np.ascontiguousarray(ItemVectors.of(model).cosines(profiles, model.rarity))

    def _ranked(self, recommend: Recommender, model: Model) -> Iterator[Floats]:
        for ranking in recommend(model, self._users, Ask(limit=0, candidates=self._split.candidates, explain=False)):
            scores = np.zeros(len(self._catalogue.ids))
            scores[[self._catalogue.positions[each.item] for each in ranking]] = np.arange(len(ranking), 0, -1)
            yield scores
