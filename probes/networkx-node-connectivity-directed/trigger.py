"""Hurt when a directed graph gets a higher connectivity than one of its ordered pairs. Only a small graph is tried."""

import itertools

import networkx as nx
from envcheck_probe import expect_equal

MOST_EDGES = 300
MOST_NODES_FOR_PAIRS = 12


def hurt(call):
    graph = call["G"]
    if call["s"] is not None or not graph.is_directed() or not nx.is_weakly_connected(graph):
        return False
    if graph.number_of_edges() > MOST_EDGES:
        return None
    found = nx.node_connectivity(graph)
    if not nx.is_strongly_connected(graph):
        return found > 0
    if found <= 1:
        return False
    pairs = [pair for pair in itertools.permutations(graph, 2) if not graph.has_edge(*pair)]
    if not pairs or len(graph) > MOST_NODES_FOR_PAIRS:
        return None
    return any(nx.node_connectivity(graph, *pair) < found for pair in pairs)


def harmless():
    edges = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")]
    expect_equal([nx.node_connectivity(nx.Graph(edges)), nx.node_connectivity(nx.DiGraph(edges))], [2, 1])
