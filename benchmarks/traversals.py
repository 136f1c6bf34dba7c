"""Times each question, warm, against one networkx breadth-first search of the same graph held in memory.

Usage: python benchmarks/traversals.py DATA [--store DIR] [--show]

DATA is a folder with a knowledge file `kb.*` and tables `*.csv*`. They are loaded unless the store exists.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from semum import Semum
from semum.knowledge.domains import domains_of
from semum.traversal.network import Network

ROUNDS = 15


def questions(semum: Semum, user: str, own: str, distant: str, domain: str) -> dict[str, Callable[[], Any]]:
    """Each gives up to 20 answers with their sentences, as the command line does."""
    kinds = ("detailed", "random", "popular", "far")
    return {
        "profile --steps 1..6": partial(semum.reach, user, "1..6", limit=20),
        **{f"suggest --kind {kind}": partial(semum.suggest, user, kind, seed=1) for kind in kinds},
        "suggest --domain film": partial(semum.suggest, user, domain="film"),
        "path, to a farthest concept": partial(semum.path, user, distant),
        "related, to their biggest hub": partial(semum.related, own),
        "audience, of their biggest hub": partial(semum.audience, own),
        "audience, of a farthest concept": partial(semum.audience, distant),
        "audience, of the hub's domain": partial(semum.audience, domain=domain),
        "similar": partial(semum.similar, user),
    }


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def compare(semum: Semum, show: bool) -> float:
    """Returns the worst ratio."""
    with semum.store.read() as snapshot:
        print(f"First question after a write, in addition: {milliseconds(partial(Network.of, snapshot)):.0f} ms")
        network = Network.of(snapshot)
        starts, ends = network.step(np.arange(network.size), backwards=False)
        graph = nx.DiGraph(zip(starts.tolist(), ends.tolist(), strict=True))
        print(f"{len(graph):,} nodes, {graph.number_of_edges():,} edges")
        interested = [node for node in graph if network.is_person[node] and not network.is_person[[*graph[node]]].all()]
        by_degree = sorted(interested, key=graph.out_degree)
        worst = 0.0
        for who, start in ("best-connected", by_degree[-1]), ("median", by_degree[len(by_degree) // 2]):
            search = partial(nx.single_source_shortest_path_length, graph, start, cutoff=6)
            own = network.iris[
                max((node for node in graph[start] if not network.is_person[node]), key=graph.out_degree)
            ]
            distant = network.iris[[node for node in search() if not network.is_person[node]][-1]]
            user, domain = network.user(start), domains_of(snapshot, [own])[own][0].name
            print(f"\nThe {who} person, {user}, with {graph.out_degree(start):,} edges")
            print(f"{'question':34}{'SemUM ms':>10}{'networkx ms':>13}{'ratio':>7}")
            for name, ask in questions(semum, user, own, distant, domain).items():
                answer = ask()
                pairs = [(milliseconds(ask), milliseconds(search)) for _ in range(ROUNDS)]
                ours, theirs = map(statistics.median, zip(*pairs, strict=True))
                worst = max(worst, ours / theirs)
                print(f"{name:34}{ours:10.1f}{theirs:13.1f}{ours / theirs:7.2f}")
                if show:
                    listed = (
                        getattr(answer, field, None) for field in ("interests", "suggestions", "related", "users")
                    )
                    for each in next((found for found in listed if found is not None), [answer])[:5]:
                        print(f"    {each.sentence}")
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--store", type=Path, help="keep the store here")
    parser.add_argument("--show", action="store_true", help="print the first answers")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        semum = Semum(arguments.store or Path(scratch, "store"))
        if not semum.store.exists:
            semum.load_knowledge(*arguments.data.glob("kb.*"))
            semum.import_data(*sorted(arguments.data.glob("*.csv*")))
        worst = compare(semum, arguments.show)
    print(f"\nWorst ratio of CPU time, by the median of {ROUNDS} rounds: {worst:.2f}")
    sys.exit(worst > 1)


if __name__ == "__main__":
    main()
