"""Copies a store's RDF into a blank draft, which leaves behind every deleted string and renews Oxigraph's indexes."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from pyoxigraph import NamedNode, Quad

from semum import progress
from semum.errors import SemumError, StoreError
from semum.store.names import Names
from semum.store.snapshot import BULK_CHUNK, Draft, Snapshot


def copy_afresh(old: Snapshot, draft: Draft, names: Names | None = None) -> None:
    """With `names`, the IRIs move to that base."""
    quads = progress.track(old.rdf if names is None else _moved(old, names), "Copying every quad")
    with reading_damage():
        for first in quads:  # in chunks, because the loader keeps all that it is given in memory
            draft.rdf.bulk_extend(chain([first], islice(quads, BULK_CHUNK)))
    draft.touch(bulk=True)


@contextmanager
def reading_damage() -> Iterator[None]:
    """Oxigraph reports a wrong checksum as a RuntimeError."""
    try:
        yield
    except RuntimeError as error:
        raise StoreError(f"The store's files are damaged. Restore it from a backup. ({error})") from None


def _moved(old: Snapshot, names: Names) -> Iterator[Quad]:
    def moved(term: Any) -> Any:
        if not isinstance(term, NamedNode):
            return term
        if names.is_ours(term.value) and not old.names.is_ours(term.value):
            raise SemumError(
                f"The data uses {term}, which the store would mint under {names.base}. Choose another base."
            )
        return NamedNode(old.names.moved(term.value, names))

    return (Quad(*map(moved, quad)) for quad in old.rdf)
