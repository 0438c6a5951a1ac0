"""Estimate raw betweenness on a directed ring, where every sample of sources gives the same total."""

import networkx as nx
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    graph = nx.DiGraph([(node, (node + 1) % 20) for node in range(20)])
    scores = nx.betweenness_centrality(graph, k=5, normalized=False, seed=1)
    expect_close(sum(scores.values()), 3420.0, rel=0.1, unit="in total")
