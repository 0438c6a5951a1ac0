"""Hurt when the scores come from a sample of the nodes."""

import networkx as nx
from envcheck_probe import expect_close


def hurt(call):
    return call.get("k") is not None and call["k"] < len(call["G"]) and call["G"].number_of_edges() > 0


def harmless():
    graph = nx.complete_graph(6)
    expect_close(sum(nx.edge_betweenness_centrality(graph).values()), 1.0)
    expect_close(sum(nx.edge_betweenness_centrality(graph, k=6, seed=1).values()), 1.0)
