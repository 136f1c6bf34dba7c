"""Copies a store's RDF under another base."""

from typing import Any

from pyoxigraph import NamedNode, Quad

from semum import progress
from semum.errors import SemumError
from semum.store.names import Names
from semum.store.snapshot import Draft, Snapshot


def copy_moved(old: Snapshot, draft: Draft, names: Names) -> None:
    def moved(term: Any) -> Any:
        if not isinstance(term, NamedNode):
            return term
        if names.is_ours(term.value) and not old.names.is_ours(term.value):
            raise SemumError(
                f"The data uses {term}, which the store would mint under {names.base}. Choose another base."
            )
        return NamedNode(old.names.moved(term.value, names))

    draft.rdf.bulk_extend(Quad(*map(moved, quad)) for quad in progress.track(old.rdf, "Moving IRIs"))
    draft.touch(bulk=True)
