"""Users' own queries."""

import re

from pyoxigraph import QueryBoolean, QuerySolutions, QueryTriples

from semum.errors import SemumError
from semum.store.rules import FUNCTIONS
from semum.store.snapshot import Snapshot
from semum.store.vocabulary import PREFIXES

Results = QuerySolutions | QueryBoolean | QueryTriples

_UPDATE = re.compile(
    r"\b(INSERT|DELETE)\s*(DATA|WHERE|\{)|^\s*(LOAD|CLEAR|DROP|CREATE)\s", re.IGNORECASE | re.MULTILINE
)


def run(snapshot: Snapshot, query: str) -> Results:
    """Runs over the union of all graphs, with the usual prefixes declared. Read the results in the same thread."""
    try:
        return snapshot.rdf.query(
            query,
            base_iri=snapshot.names.base,
            prefixes=PREFIXES,
            use_default_graph_as_union=True,
            custom_functions=FUNCTIONS,
        )
    except SyntaxError as error:
        if _UPDATE.search(query):
            raise SemumError("Updates are refused, so that nothing gets past the shapes. Import the data.") from None
        raise SemumError(f"The query is not valid SPARQL: {error}") from None
