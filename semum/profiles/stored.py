"""Profiles as RDF, and the stored ones that SPARQL clients read."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from pyoxigraph import Literal, NamedNode, Triple

from semum import progress
from semum.profiles.index import Index
from semum.profiles.index.holdings import PEOPLE_AT_ONCE
from semum.profiles.model import Model
from semum.profiles.profile import Profile
from semum.profiles.strategy import Plan, Strategy
from semum.store.names import Names
from semum.store.snapshot import Draft
from semum.store.vocabulary import FOAF, PROV, RDF, RDFS, SU, time_literal


def store_profiles(draft: Draft, index: Index, users: Sequence[str]) -> None:
    model = Model(Plan(draft, Strategy()), index)
    draft.replace(progress.track(_graphs(model, users), "Storing profiles", 2 * len(users)))


def profile_triples(names: Names, profile: Profile) -> Iterator[Triple]:
    """A computed profile in the form of a stored one, with labels."""
    interests = profile.interests
    yield from _heading(names, profile.user, profile.at, profile.strategy)
    direct, weights = (
        [each.topic for each in interests if each.direct],
        [(each.topic, each.weight) for each in interests],
    )
    yield from _interests(names, profile.user, direct, weights)
    yield from (Triple(NamedNode(each.topic), RDFS.label, Literal(each.label)) for each in interests)


def _graphs(model: Model, users: Sequence[str]) -> Iterator[tuple[NamedNode, Iterable[Triple]]]:
    """Two graphs for each person, so that publishing a profile never shows a local concept."""
    names, plan, limit = model.snapshot.names, model.plan, model.snapshot.settings.profiles.stored_interests
    at = datetime.fromtimestamp(plan.at, UTC).replace(microsecond=0)
    for start in range(0, len(users), PEOPLE_AT_ONCE):
        some = users[start : start + PEOPLE_AT_ONCE]
        profiles = model.profiles(some)
        for number, user in enumerate(some):
            direct = [model.index.concepts[topic] for topic in model.index.holding(user).held(plan.at).tolist()]
            weights = model.heaviest(profiles, number, limit)
            for graph, local in (names.profile(user), False), (names.private_profile(user), True):
                own_direct = [topic for topic in direct if names.is_local_concept(topic) == local]
                own_weights = [each for each in weights if names.is_local_concept(each[0]) == local]
                heading = [] if local else _heading(names, user, at, str(plan))
                yield graph, [*heading, *_interests(names, user, own_direct, own_weights)]


def _heading(names: Names, user: str, at: datetime, strategy: str) -> list[Triple]:
    document, person = names.profile(user), names.person(user)
    return [
        Triple(document, RDF.type, SU.Profile),
        Triple(document, FOAF.primaryTopic, person),
        Triple(document, PROV.generatedAtTime, time_literal(at)),
        Triple(document, SU.strategy, Literal(strategy)),
        Triple(person, RDF.type, FOAF.Person),
    ]


def _interests(names: Names, user: str, direct: list[str], weights: list[tuple[str, float]]) -> Iterator[Triple]:
    person = names.person(user)
    yield from (Triple(person, FOAF.topic_interest, NamedNode(topic)) for topic in direct)
    for topic, weight in weights:
        interest = names.interest(user, topic)
        yield Triple(person, SU.interest, interest)
        yield Triple(interest, RDF.type, SU.Interest)
        yield Triple(interest, SU.topic, NamedNode(topic))
        yield Triple(interest, SU.weight, Literal(weight))
