"""Hurt when `k` is 2, and a graph that is not connected passes the test."""

import networkx as nx
from envcheck_probe import expect_equal


def hurt(call):
    graph = call["G"]
    if call["k"] != 2 or len(graph) < 3 or nx.is_connected(graph):
        return False
    return nx.is_k_edge_connected(graph, 2)


def harmless():
    expect_equal(nx.is_k_edge_connected(nx.cycle_graph(4), 2), True)
    expect_equal(nx.is_k_edge_connected(nx.Graph([(0, 1), (1, 2), (2, 0), (3, 4)]), 2), False)
