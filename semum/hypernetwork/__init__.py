"""Ordered, multi-level hyperedges: Q-analysis, tailored profiles and personalised search."""

from semum.hypernetwork.qanalysis import Cluster, Hypergraph
from semum.hypernetwork.tailoring import Hypernetwork, Tailored

__all__ = ["Cluster", "Hypergraph", "Hypernetwork", "Tailored"]
