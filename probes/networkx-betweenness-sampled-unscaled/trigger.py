"""Hurt when the scores of a directed graph come from a sample of its nodes and are not normalised."""

import networkx as nx
from envcheck_probe import expect_close


def hurt(call):
    if call["normalized"] or not call["directed"] or call["k"] in (None, call["n"]):
        return False
    return any(call["betweenness"].values())


def harmless():
    graph = nx.DiGraph([(node, (node + 1) % 20) for node in range(20)])
    expect_close(sum(nx.betweenness_centrality(graph, k=20, normalized=False, seed=1).values()), 3420.0)
    expect_close(sum(nx.betweenness_centrality(graph, k=5, seed=1).values()), 10.0, rel=0.1)
