"""One person's profile, by either engine."""

from dataclasses import dataclass
from datetime import UTC, datetime

from semum.knowledge.labels import labels
from semum.profiles.model import Model
from semum.profiles.strategy import Plan

RULE = "profile/profile"


@dataclass(frozen=True)
class Interest:
    """A `direct` interest is a topic of the person's activities. The others are inferred from the knowledge."""

    topic: str
    label: str
    weight: float
    direct: bool


@dataclass(frozen=True)
class Profile:
    """The weights of all `total` interests sum to 1. `interests` has the heaviest of them, in order."""

    user: str
    interests: list[Interest]
    total: int
    at: datetime
    strategy: str


def build_profile(plan: Plan, user: str, limit: int = 0) -> Profile:
    weights, total, direct = (_by_sparql if plan.strategy.engine == "sparql" else _by_index)(plan, user, limit)
    label = labels(plan.snapshot, [topic for topic, _ in weights], user)
    interests = [Interest(topic, label[topic], weight, topic in direct) for topic, weight in weights]
    return Profile(user, interests, total, datetime.fromtimestamp(plan.at, UTC), str(plan))


def _by_index(plan: Plan, user: str, limit: int) -> tuple[list[tuple[str, float]], int, set[str]]:
    model = Model(plan)
    profile = model.profiles([user])
    direct = {model.index.concepts[number] for number in model.index.holding(user).held(plan.at).tolist()}
    return model.heaviest(profile, 0, limit), profile.nnz, direct


def _by_sparql(plan: Plan, user: str, limit: int) -> tuple[list[tuple[str, float]], int, set[str]]:
    weights = [(topic.value, float(weight.value)) for topic, weight in plan.snapshot.run(plan.rule(RULE, user))]
    topics = plan.snapshot.run(plan.rule("profile/frequency", user))
    direct = {row["topic"].value for row in topics if float(row["first"].value) < plan.at}
    return weights[: limit or None], len(weights), direct
