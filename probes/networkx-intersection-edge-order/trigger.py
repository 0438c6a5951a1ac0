"""Hurt when undirected graphs share an edge, but list its ends in different orders. `intersection` calls this."""

import networkx as nx
from envcheck_probe import expect_equal


def hurt(call):
    graphs = call["graphs"]
    if not isinstance(graphs, (list, tuple)):
        return None
    if all(graph.is_directed() for graph in graphs):
        return False
    if any(graph.is_directed() for graph in graphs):
        return None
    # An edge is listed from the end that comes first among the nodes.
    places = [{node: place for place, node in enumerate(graph)} for graph in graphs]
    for edge in graphs[0].edges(keys=True) if graphs[0].is_multigraph() else graphs[0].edges():
        is_shared = all(graph.has_edge(*edge) for graph in graphs[1:])
        if is_shared and any(place[edge[0]] > place[edge[1]] for place in places):
            return True
    return False


def harmless():
    expect_equal(nx.intersection(nx.Graph([(0, 1), (1, 2)]), nx.Graph([(0, 1), (2, 1)])).number_of_edges(), 2)
    expect_equal(nx.intersection(nx.DiGraph([(0, 1), (1, 2)]), nx.DiGraph([(1, 2), (1, 0)])).number_of_edges(), 1)
