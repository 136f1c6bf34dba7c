"""The graph of what was pulled for the store's own concepts. It reveals them, so it holds no more than they need."""

from collections.abc import Iterable

from pyoxigraph import NamedNode, Quad, Triple

from semum.store.draft import Draft, in_graph
from semum.store.snapshot import Snapshot
from semum.store.vocabulary import PROV, RDF, SU


def store_pulled(draft: Draft, triples: Iterable[Triple], graph: NamedNode, endpoint: NamedNode) -> None:
    draft.add([(graph, RDF.type, SU.KnowledgeGraph, SU.registry), (graph, PROV.wasDerivedFrom, endpoint, SU.registry)])
    draft.add(in_graph(triples, graph))


def unneeded(snapshot: Snapshot) -> list[Quad]:
    """The pulled facts that no item and no stored profile needs."""
    if SU.pulled not in snapshot.knowledge_graphs():
        return []
    needed = set(snapshot.construct("pulled/needed"))
    return [quad for quad in snapshot.rdf.quads_for_pattern(None, None, None, SU.pulled) if quad.triple not in needed]
