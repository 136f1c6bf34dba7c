"""What to call a concept."""

from collections.abc import Collection
from itertools import chain

from pyoxigraph import NamedNode

from semum.store.names import last_part
from semum.store.snapshot import Snapshot


def labels(snapshot: Snapshot, concepts: Collection[str], user: str | None = None) -> dict[str, str]:
    """A label for each IRI. Local concepts are spelled as `user` or the catalogue spells them, never as others do."""
    names, languages = snapshot.names, [*snapshot.settings.profiles.languages, ""]
    local = [NamedNode(iri) for iri in concepts if names.is_local_concept(iri)]
    known = [NamedNode(iri) for iri in concepts if not names.is_local_concept(iri)]
    person = names.person(user or "")
    naming = snapshot.remember("label properties", lambda: list(snapshot.select("knowledge/label_properties")))
    rows = chain(
        snapshot.select("knowledge/labels", concept=known, property=naming) if known else [],
        snapshot.select("knowledge/local_labels", concept=local, person=person) if local else [],
    )
    chosen: dict[str, tuple[int, str, str]] = {}
    for concept, label, rank in rows:
        language = (label.language or "").partition("-")[0]
        candidate = languages.index(language) if language in languages else len(languages), rank.value, label.value
        chosen[concept.value] = min(chosen.get(concept.value, candidate), candidate)
    return {iri: chosen[iri][2] if iri in chosen else last_part(iri) for iri in concepts}
