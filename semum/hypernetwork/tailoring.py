"""Tailoring: the part of a two-level hypernetwork that bears on one query."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Set
from itertools import chain
from typing import Generic, NamedTuple

from semum.hypernetwork.qanalysis import Hypergraph, Name


class Tailored(NamedTuple):
    """The numbers of the clusters that a query falls in, and of the clusters above that cover them."""

    lower: frozenset[int]
    upper: frozenset[int]


class Hypernetwork(Generic[Name]):
    """Two levels, clustered once: `lower` hyperedges by their vertices, then `groups` of them by those clusters.

    Queries by terms, then sessions; or concepts by what is known of them, then activities.
    """

    def __init__(self, lower: Mapping[Name, Set[Hashable]], groups: Iterable[Iterable[Name]], threshold: float) -> None:
        self.lower = Hypergraph(lower)
        self.lower_q, labels = self.lower.choose(threshold)
        self._lower_labels: list[int] = labels.tolist()
        lower_cluster = dict(zip(lower, self._lower_labels, strict=True))

        covered = {number: {lower_cluster[name] for name in group} for number, group in enumerate(groups)}
        self.upper = Hypergraph(covered)
        self.upper_q, labels = self.upper.choose(threshold)
        self.upper_cluster: list[int] = labels.tolist()

        self._holders: defaultdict[Hashable, list[int]] = defaultdict(list)
        for number, vertices in enumerate(lower.values()):
            for vertex in vertices:
                self._holders[vertex].append(number)
        self._covers: defaultdict[int, set[int]] = defaultdict(set)
        for above, clusters in zip(self.upper_cluster, covered.values(), strict=True):
            for cluster in clusters:
                self._covers[cluster].add(above)

    def tailor(self, query: Set[Hashable], *, nearest: bool = False) -> Tailored:
        """A query falls in a cluster if a member shares q of its vertices, or all of them when it has fewer.

        With `nearest`, a query that falls in none goes with the members that share the most.
        """
        shared = Counter(chain.from_iterable(self._holders.get(vertex, ()) for vertex in query))
        needed = min(self.lower_q, max(shared.values(), default=0) if nearest else len(query))
        lower = frozenset(self._lower_labels[number] for number, count in shared.items() if count >= needed)
        return Tailored(lower, frozenset(chain.from_iterable(self._covers.get(cluster, ()) for cluster in lower)))
