"""Links keywords to the concepts that have them as a label."""

from typing import NamedTuple

from semum.linking.keys import fold
from semum.store.names import Names, last_part
from semum.store.snapshot import Draft, Snapshot


class Link(NamedTuple):
    topic: str
    surface: str
    confidence: float
    method: str


class Linker:
    def __init__(self, names: Names, concepts: dict[str, str]) -> None:
        self._names = names
        self._concepts = concepts

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Linker":
        concepts = snapshot.derived.load("labels", dict[str, str])
        return cls(snapshot.names, _concepts_by_key(snapshot) if concepts is None else concepts)

    @classmethod
    def rebuild(cls, draft: Draft) -> "Linker":
        draft.derived.save("labels", _concepts_by_key(draft))
        return cls.of(draft)

    def keyword(self, keyword: str) -> list[Link]:
        key = fold(keyword)
        if key in self._concepts:
            return [Link(self._concepts[key], keyword, 1.0, "label")]
        return [Link(self._names.local_concept(key).value, keyword, 1.0, "local")]

    def text(self, text: str) -> list[Link]:
        return []


def _concepts_by_key(snapshot: Snapshot) -> dict[str, str]:
    """Of several concepts with one label, the best-known wins."""
    rows = snapshot.select("link/labels")
    return {fold(label.value if label else last_part(concept.value)): concept.value for concept, label in rows}
