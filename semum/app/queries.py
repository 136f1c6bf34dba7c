"""Asking the store itself."""

from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING

from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat

from semum.app.base import Base
from semum.errors import BadOption
from semum.profiles.strategy import Plan, Strategy
from semum.store import sparql
from semum.store.layout import FORMAT

if TYPE_CHECKING:
    import rdflib


@dataclass(frozen=True)
class Status:
    store: str
    base: str
    format: int
    strategy: str
    people: int
    sources: int
    activities: int
    follows: int
    items: int
    knowledge_triples: int
    bytes: int


class Queries(Base):
    def query(self, query: str) -> "rdflib.query.Result":
        """Runs SPARQL over the union of all graphs. The result of CONSTRUCT or DESCRIBE has a `graph`."""
        from rdflib.query import Result

        from semum.store.bridge import to_graph

        with self.store.read() as snapshot:
            results = sparql.run(snapshot, query)
            if not isinstance(results, QueryTriples):
                return Result.parse(BytesIO(results.serialize(format=QueryResultsFormat.JSON) or b""), format="json")
            answer = Result("CONSTRUCT")
            answer.graph = to_graph(results)
            return answer

    def query_as(self, query: str, table: QueryResultsFormat | None, graph: RdfFormat | None) -> tuple[bool, bytes]:
        """Whether the result is a graph, and the result in the format for its kind."""
        with self.store.read() as snapshot:
            results = sparql.run(snapshot, query)
            if isinstance(results, QueryTriples) and graph:
                return True, results.serialize(format=graph) or b""
            if not isinstance(results, QueryTriples) and table:
                return False, results.serialize(format=table) or b""
            raise BadOption("That format does not fit this query: graphs need an RDF format, and rows a tabular one.")

    def status(self) -> Status:
        with self.store.read() as snapshot:
            counts = {name.value: int(count.value) for name, count in snapshot.select("store/status")}
            size = sum(path.stat().st_size for path in snapshot.folder.rglob("*"))
            strategy = str(Plan(snapshot, Strategy()))
            return Status(str(self.store.path), snapshot.names.base, FORMAT, strategy, bytes=size, **counts)
