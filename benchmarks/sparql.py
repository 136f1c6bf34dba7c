"""/sparql beside Oxigraph's own server and rdflib-endpoint: python -m benchmarks.sparql DATA [CLIENTS]

All three get the same quads and the same queries, about another person each time, and must give the same answers.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode

from pyoxigraph import RdfFormat

from benchmarks.serving import ADMIN, PROGRAMS, Client, build_store, free_port, running, semum_server, throughput
from semum.access import extract
from semum.access.caller import Caller

SECONDS, ROUNDS = 1.5, 3
PREFIXES = """
PREFIX su: <https://w3id.org/semum#> PREFIX foaf: <http://xmlns.com/foaf/0.1/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
"""
QUERIES = {
    "heaviest interests": """SELECT ?topic ?weight {
        PERSON su:interest ?interest . ?interest su:topic ?topic ; su:weight ?weight
    } ORDER BY DESC(?weight) ?topic LIMIT 10""",
    "direct interests with labels": """SELECT ?topic ?label {
        PERSON foaf:topic_interest ?topic OPTIONAL { ?topic rdfs:label ?label }
    } ORDER BY ?topic ?label LIMIT 50""",
    "has an interest": "ASK { PERSON foaf:topic_interest TOPIC }",
    "audience of a topic": "SELECT ?person { ?person foaf:topic_interest TOPIC } ORDER BY ?person LIMIT 50",
    "interests shared by two": "SELECT ?topic { PERSON foaf:topic_interest ?topic . OTHER foaf:topic_interest ?topic }",
}


def asked(semum):
    """For each query, its text for each of some people."""
    with semum.store.read() as snapshot:
        names = snapshot.names
    topics = {user: semum.published_profile(user, 1).interests for user in semum.people()[:500]}
    people = [(str(names.person(user)), f"<{interests[0].topic}>") for user, interests in topics.items() if interests]
    return {
        name: [
            PREFIXES + query.replace("PERSON", person).replace("TOPIC", topic).replace("OTHER", people[number - 1][0])
            for number, (person, topic) in enumerate(people)
        ]
        for name, query in QUERIES.items()
    }


def ask(client, path, query):
    status, body = client.send(f"{path}?{urlencode({'query': query})}", accept="application/sparql-results+json")
    assert status == 200, body
    return body


def comparable(body):
    results = json.loads(body)
    rows = results.get("results", {}).get("bindings", [])
    return results.get("boolean"), sorted(
        (name, row[name]["value"]) for row in rows for name in row if name != "weight"
    )


def start_servers(stack, semum, folder):
    """The port, path and headers of each endpoint."""
    dump, ours, oxigraph, rdflib = folder / "all.nq", free_port(), free_port(), free_port()
    with semum.view(Caller(public=True)) as view:
        view.snapshot.rdf.dump(dump, RdfFormat.N_QUADS)
    location = ["--location", folder / "oxigraph"]
    for command in ["load", *location, "--file", dump], ["optimize", *location]:
        subprocess.run([PROGRAMS / "oxigraph", *command], check=True, capture_output=True)
    serve = ["serve-read-only", *location, "--union-default-graph", "--bind", f"127.0.0.1:{oxigraph}"]
    stack.enter_context(running([PROGRAMS / "oxigraph", *serve], oxigraph))
    stack.enter_context(semum_server(semum, ours, "--public"))
    serve = ["serve", "--host", "127.0.0.1", "--port", rdflib, dump]
    stack.enter_context(running([PROGRAMS / "rdflib-endpoint", *serve], rdflib))
    with semum.view(Caller(public=True)) as view:
        extract.make(view)  # as the server does in the background, at its start
    return {
        "SemUM, admin": (ours, "/sparql", ADMIN),
        "SemUM, anonymous": (ours, "/sparql", {}),
        "Oxigraph": (oxigraph, "/query", {}),
        "rdflib-endpoint": (rdflib, "/", {}),
    }


def rate(endpoint, texts, clients):
    port, path, headers = endpoint
    offset = time.monotonic_ns()
    return throughput(
        port, clients, SECONDS, lambda client, n: ask(client, path, texts[(offset + n) % len(texts)]), headers
    )


def compare(semum, folder, clients):
    queries = asked(semum)
    with ExitStack() as stack:
        endpoints = start_servers(stack, semum, folder)
        for name, texts in queries.items():
            answers = [
                comparable(ask(Client(port, headers), path, texts[0])) for port, path, headers in endpoints.values()
            ]
            assert all(answer == answers[0] for answer in answers), f"The answers to {name!r} differ: {answers}"
        queries["all five, in turn"] = [text for texts in zip(*queries.values(), strict=True) for text in texts]
        print(f"Queries a second from {clients} clients, median of {ROUNDS} rounds")
        print(f"{'':30}", *(f"{name:>17}" for name in endpoints))
        for name, texts in queries.items():
            rounds = [[rate(endpoint, texts, clients) for endpoint in endpoints.values()] for _ in range(ROUNDS)]
            rates = [statistics.median(each) for each in zip(*rounds, strict=True)]
            print(f"{name:30}", *(f"{each:17,.0f}" for each in rates), flush=True)
    for name, ours in zip(endpoints, rates[:2], strict=False):
        print(
            f"{name}: {ours / rates[2]:.2f}× Oxigraph (target 0.5), {ours / rates[3]:.1f}× rdflib-endpoint (target 2)"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        semum = build_store(Path(sys.argv[1]), Path(scratch, "store"))
        compare(semum, Path(scratch), int(sys.argv[2]) if sys.argv[2:] else 4)
