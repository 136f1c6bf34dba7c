"""The paper's 96 strategies, beside single recommendations in plain SPARQL: python -m benchmarks.grid DATA

DATA holds kb.nt, items.csv and activities.csv, or is a store made from them. Every item is a candidate. The plain query
extends by category alone, and has no decay, concept counts or vector lengths, which favours it.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from semum import Semum
from semum.profiles.index import Index

PEOPLE = 9
PLAIN = """
PREFIX dct: <http://purl.org/dc/terms/>
PREFIX su: <https://w3id.org/semum#>
SELECT ?item (SUM(?mentions * ?share * ?share) AS ?score) {
  {
    SELECT ?category (COUNT(*) AS ?mentions) {
      GRAPH su:registry { ?partial su:owner %s }
      LATERAL { GRAPH ?partial { [] su:topic ?liked } }
      LATERAL { ?liked dct:subject ?category }
    } GROUP BY ?category
  }
  LATERAL { GRAPH su:links { ?category su:categoryDiscount ?share } }
  LATERAL { ?related dct:subject ?category }
  LATERAL { GRAPH su:catalogue { ?item su:topic ?related } }
} GROUP BY ?item ORDER BY DESC(?score) LIMIT 10
"""


def plain_seconds(semum):
    with semum.store.read() as snapshot:
        Index.of(snapshot)  # an import leaves it built, but a store from other rules may need a new one
        for user in semum.people()[:PEOPLE]:
            start = time.process_time()
            rows = snapshot.rdf.query(PLAIN % snapshot.names.person(user), default_graph=snapshot.knowledge_graphs())
            if list(rows):
                yield time.process_time() - start


def main(data, scratch):
    semum = Semum(data)
    if not semum.store.exists:
        semum = Semum(scratch)
        semum.load_knowledge(data / "kb.nt")
        semum.import_data(data / "items.csv", data / "activities.csv")
    plain = statistics.median(plain_seconds(semum))

    start = time.process_time()
    result = Semum(semum.store.path).evaluate(grid=True, candidates="all")
    grid = time.process_time() - start

    print(result.summary)
    print(f"one plain-SPARQL recommendation: {plain:.2f} s of CPU")
    print(f"the grid, {len(result.strategies) * len(result.people):,} rankings: {grid:.1f} s of CPU")
    print(f"the grid takes as long as {grid / plain:.0f} plain recommendations")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder, "store"))
