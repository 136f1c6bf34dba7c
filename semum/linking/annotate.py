"""Writes what the linker finds beside the words of activities and items, and does so again for new knowledge."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from pyoxigraph import Literal, NamedNode, Quad

from semum import progress
from semum.linking.linker import Link, Linker
from semum.store.snapshot import Draft, Snapshot, Statement
from semum.store.vocabulary import RDF, RDFS, SU

_LINK_PROPERTIES = (SU.linkedTopic, SU.link, SU.linksTo, SU.surface, SU.confidence, SU.method)


class Annotator:
    """Within a graph, the nodes that use the same words share one su:Link."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._names = snapshot.names
        self._snapshot = snapshot
        self._keyword = lru_cache(maxsize=2**16)(lambda keyword: self._linker.keyword(keyword))
        self._text = lru_cache(maxsize=2**12)(lambda text: self._linker.text(text))
        self._described: dict[tuple[NamedNode, Link], NamedNode] = {}

    @cached_property
    def _linker(self) -> Linker:
        """Opened only once there are words."""
        return Linker.of(self._snapshot)

    def activity(self, node: NamedNode, keywords: Iterable[str], text: str, graph: NamedNode) -> Iterator[Statement]:
        links = [link for keyword in keywords for link in self._keyword(keyword)] + (self._text(text) if text else [])
        for link in dict.fromkeys(links):
            topic = NamedNode(link.topic)
            if (graph, link) not in self._described:
                yield from self._description(link, topic, graph)
            yield node, SU.linkedTopic, topic, graph
            yield node, SU.link, self._described[graph, link], graph

    def item(self, node: NamedNode, keywords: list[str], text: str, label: str, has_topic: bool) -> Iterator[Statement]:
        """An item with no topic and no words has its label linked as a keyword."""
        if label and not (keywords or text or has_topic):
            keywords = [label]
        return self.activity(node, keywords, text, SU.catalogue)

    def _description(self, link: Link, topic: NamedNode, graph: NamedNode) -> Iterator[Statement]:
        node = self._described[graph, link] = self._names.link(repr((graph.value, *link)))
        yield node, RDF.type, SU.Link, graph
        yield node, SU.linksTo, topic, graph
        yield node, SU.surface, Literal(link.surface), graph
        yield node, SU.confidence, Literal(float(link.confidence)), graph
        yield node, SU.method, Literal(link.method), graph
        if self._names.is_local_concept(link.topic):
            yield topic, RDFS.label, Literal(" ".join(link.surface.split())), graph


def relink(draft: Draft, graphs: Iterable[NamedNode] | None = None) -> None:
    """Links the words in some graphs again, or in all, and writes the difference."""
    graphs = [SU.catalogue, *draft.subjects(SU.owner, None, SU.registry)] if graphs is None else list(graphs)
    annotator = Annotator(draft)

    def additions() -> Iterator[Quad]:
        for graph in progress.track(graphs, "Linking words", len(graphs)):
            old = set(_stored_links(draft, graph))
            new = {Quad(*statement) for statement in _links(draft, annotator, graph)}  # type: ignore[arg-type]
            draft.remove(old - new)
            yield from new - old

    draft.add(additions())


def _stored_links(draft: Draft, graph: NamedNode) -> Iterator[Quad]:
    for predicate in _LINK_PROPERTIES:
        yield from draft.rdf.quads_for_pattern(None, predicate, None, graph)
    yield from draft.rdf.quads_for_pattern(None, RDF.type, SU.Link, graph)
    labels = draft.rdf.quads_for_pattern(None, RDFS.label, None, graph)
    yield from (quad for quad in labels if draft.names.is_local_concept(str(quad.subject)[1:]))


def _links(draft: Draft, annotator: Annotator, graph: NamedNode) -> Iterator[Statement]:
    keywords, texts = _values(draft, SU.keyword, graph), _values(draft, SU.text, graph)
    if graph == SU.catalogue:
        labels, with_topic = _values(draft, RDFS.label, graph), set(draft.subjects(SU.topic, None, graph))
        for item in draft.subjects(SU.id, None, graph):
            yield from annotator.item(
                item, keywords[item], "".join(texts[item]), "".join(labels[item]), item in with_topic
            )
    else:
        for activity in {*keywords, *texts}:
            yield from annotator.activity(activity, keywords[activity], "".join(texts[activity]), graph)


def _values(draft: Draft, predicate: NamedNode, graph: NamedNode) -> dict[NamedNode, list[str]]:
    values = defaultdict(list)
    for subject, _, value, _ in draft.rdf.quads_for_pattern(None, predicate, None, graph):
        values[subject].append(value.value)
    return values
