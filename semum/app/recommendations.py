"""Recommendations."""

from collections.abc import Collection, Iterator
from typing import Any

from semum import progress
from semum.app.base import Base
from semum.errors import BadOption
from semum.profiles.model import Model
from semum.recommend import cosine
from semum.recommend.results import Ask, Recommendation, Recommender
from semum.store import people

RECOMMENDERS: dict[str, Recommender] = {"cosine": cosine.recommend}


class Recommendations(Base):
    def recommend(
        self,
        user: str,
        strategy: str = "cosine",
        limit: int = 10,
        candidates: Collection[str] | None = None,
        explain: bool = True,
        **options: Any,
    ) -> list[Recommendation]:
        """The best items that the person has not acted on, among `candidates` or the whole catalogue."""
        with self._planned(user, options, limit) as plan:
            return next(_recommender(strategy)(Model(plan), [user], Ask(limit, candidates, explain)))

    def recommend_all(
        self,
        strategy: str = "cosine",
        limit: int = 10,
        candidates: Collection[str] | None = None,
        explain: bool = False,
        **options: Any,
    ) -> Iterator[tuple[str, list[Recommendation]]]:
        """Each person's id and recommendations, all from one state of the store."""
        with self._planned(None, options, limit) as plan:
            users = people.everyone(plan.snapshot)
            rankings = _recommender(strategy)(Model(plan), users, Ask(limit, candidates, explain))
            yield from zip(users, progress.track(rankings, "Recommending", len(users)), strict=True)

    def recommend_query(self, user: str, candidates: Collection[str] | None = None, **options: Any) -> str:
        """The one SPARQL query that ranks the items by cosine."""
        with self._planned(user, options) as plan:
            return self.store.rules.compose(cosine.rule(plan, user, Ask(candidates=candidates)))


def _recommender(strategy: str) -> Recommender:
    if strategy not in RECOMMENDERS:
        raise BadOption(f"The strategy is {' or '.join(RECOMMENDERS)}, not {strategy!r}.")
    return RECOMMENDERS[strategy]
