"""Whether a store's files still hold what was taken out. Oxigraph never deletes a string, so only a copy is clean.

The mark is a triple, so it is published in the same step as the removal, and goes into backups.
"""

from pyoxigraph import Literal, NamedNode

from semum.store.draft import Draft
from semum.store.snapshot import Snapshot
from semum.store.vocabulary import SU

_OWED = "owed"


def owe(draft: Draft) -> None:
    _set(draft, _OWED)


def is_owed(snapshot: Snapshot) -> bool:
    return mark(snapshot) == _OWED


def note_clean(draft: Draft) -> None:
    _set(draft, draft.folder.name)


def mark(snapshot: Snapshot) -> str:
    """Empty if nothing was ever taken out. Once no scrub is owed, the name of the first clean snapshot."""
    return "".join(each.value for each in snapshot.objects(NamedNode(snapshot.names.base), SU.scrub, SU.registry))


def _set(draft: Draft, value: str) -> None:
    draft.set(NamedNode(draft.names.base), SU.scrub, Literal(value), SU.registry)
