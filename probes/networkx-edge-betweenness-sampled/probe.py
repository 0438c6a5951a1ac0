"""Estimate edge betweenness from half the nodes of a complete graph, where every sample gives the same total."""

import networkx as nx
from envcheck_probe import expect_close, skip


def probe():
    # type: () -> None
    graph = nx.complete_graph(6)
    try:
        scores = nx.edge_betweenness_centrality(graph, k=3, seed=1)
    except TypeError:
        skip("this version cannot sample the sources")
    expect_close(sum(scores.values()), 1.0, unit="in total")
