"""What one would write without SemUM: pySHACL, Oxigraph's bulk loader, and a recommendation in one SPARQL query.

The query extends by category alone, has no decay or concept counts, and reads item lengths that were worked out
beforehand. The shapes check five things. All of that favours the baselines.
"""

import csv
import statistics
from collections import Counter
from itertools import islice
from urllib.parse import urlencode

import pyoxigraph
import pyshacl
import rdflib
from pyoxigraph import RdfFormat

from benchmarks import virtuoso
from benchmarks.measuring import Client, seconds

PEOPLE = 9
SHACL_SAMPLE = 20_000  # activities; the time is scaled up to all of them
SUBJECT = pyoxigraph.NamedNode("http://purl.org/dc/terms/subject")

HEAD = """
PREFIX x: <urn:x:>
PREFIX dct: <http://purl.org/dc/terms/>
PREFIX sh: <http://www.w3.org/ns/shacl#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""
SHAPES = """
x:shape sh:targetClass x:Post ; sh:property x:byOne, x:fromOne, x:timed, x:topical .
x:byOne sh:path x:by ; sh:nodeKind sh:IRI ; sh:minCount 1 ; sh:maxCount 1 .
x:fromOne sh:path x:from ; sh:nodeKind sh:IRI ; sh:minCount 1 ; sh:maxCount 1 .
x:timed sh:path x:at ; sh:datatype xsd:dateTime ; sh:maxCount 1 .
x:topical sh:path x:on ; sh:nodeKind sh:IRI ; sh:minCount 1 .
"""
# Oxigraph needs LATERAL to find a good join order. Without it, the query is standard SPARQL.
QUERY = """
SELECT ?item (SUM(?liking * ?share / ?length) AS ?score) WHERE {{
  {{
    {{ SELECT ?topic (COUNT(*) AS ?liking) WHERE {{ ?post x:by x:{user} ; x:on ?topic }} GROUP BY ?topic }}
    {lateral} {{ ?item x:covers ?topic ; x:length ?length }}
    BIND(1e0 AS ?share)
  }} UNION {{
    {{
      SELECT ?category (SUM(?discount) AS ?liking) (SAMPLE(?discount) AS ?share) WHERE {{
        ?post x:by x:{user} ; x:on ?liked . ?liked dct:subject ?category . ?category x:discount ?discount
      }} GROUP BY ?category
    }}
    {lateral} {{ ?member dct:subject ?category . ?item x:covers ?member ; x:length ?length }}
  }}
}} GROUP BY ?item ORDER BY DESC(?score) LIMIT 10
"""


def rows(path):
    with path.open(newline="") as file:
        yield from csv.DictReader(file)


def _iris(cell):
    return "<" + cell.replace("|", ">, <") + ">"


def _posts(data):
    for number, post in enumerate(rows(data / "activities.csv")):
        yield (
            f"x:post{number} a x:Post ; x:by x:{post['user']} ; x:from x:{post['source']} ; "
            f'x:at "{post["time"]}"^^xsd:dateTime ; x:on {_iris(post["topic"])} .\n'
        )


def _prepared(data):
    """The items and the discounts."""
    for item in rows(data / "items.csv"):
        yield f"x:{item['item']} x:covers {_iris(item['topic'])} ; x:length {item['topic'].count('|') + 1}e0 .\n"
    members = Counter(fact.object for fact in pyoxigraph.parse(path=data / "kb.nt") if fact.predicate == SUBJECT)
    yield from (f"{category} x:discount {0.5 / count:e} .\n" for category, count in members.items())


def pyshacl_seconds(data):
    sample = list(islice(_posts(data), SHACL_SAMPLE))
    graph, shapes = (rdflib.Graph().parse(data=HEAD + text, format="turtle") for text in ("".join(sample), SHAPES))

    def validate():
        assert pyshacl.validate(graph, shacl_graph=shapes)[0]

    return seconds(validate) * sum(1 for _ in rows(data / "activities.csv")) / len(sample)


def oxigraph_seconds(data, folder, users):
    """The time to bulk-load the activities, and the median time of a recommendation."""
    store, posts = pyoxigraph.Store(folder), HEAD + "".join(_posts(data))
    store.bulk_load(path=data / "kb.nt")
    store.bulk_load(HEAD + "".join(_prepared(data)), RdfFormat.TURTLE)
    loading = seconds(store.bulk_load, posts, RdfFormat.TURTLE)
    store.optimize()

    def recommend(user):
        assert len(list(store.query(HEAD + QUERY.format(user=user, lateral="LATERAL")))) == 10

    return loading, statistics.median(seconds(recommend, user) for user in users[:PEOPLE])


def virtuoso_seconds(data, folder, users):
    """The median time of a recommendation over HTTP, once the server is warm."""
    folder.mkdir()
    with (folder / "data.ttl").open("w") as file:
        file.writelines([HEAD, (data / "kb.nt").read_text(), *_prepared(data)])
        file.writelines(_posts(data))
    with virtuoso.serving(folder, "data.ttl", row_cap=10_000, buffers=300_000) as port:
        client = Client(port)

        def recommend(user):
            form = {"query": HEAD + QUERY.format(user=user, lateral=""), "default-graph-uri": virtuoso.GRAPH}
            assert client(f"/sparql?format=csv&{urlencode(form)}").count(b"\n") == 11

        for user in users[:PEOPLE]:
            recommend(user)
        return statistics.median(seconds(recommend, user) for user in users[PEOPLE : 4 * PEOPLE])
