"""Hurt when no key is given, and the view lists the two nodes as neighbours with no edge between them."""

import networkx as nx
from envcheck_probe import expect_equal


def hurt(call):
    neighbours = call["self"]._adj
    if call["key"] is not None or isinstance(neighbours, dict):
        return False
    try:
        return len(neighbours[call["u"]][call["v"]]) == 0
    except KeyError:
        return False


def harmless():
    graph = nx.MultiGraph([(0, 1), (1, 2), (0, 2)])
    view = graph.edge_subgraph([(0, 1, 0), (1, 2, 0)])
    expect_equal([graph.has_edge(0, 2), view.has_edge(0, 1), view.has_edge(0, 2, 0)], [True, True, False])
