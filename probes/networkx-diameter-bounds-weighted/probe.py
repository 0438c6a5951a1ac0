"""Measure a path of three heavy edges with the bounding algorithm."""

import networkx as nx
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    graph = nx.path_graph(4)
    for _, _, data in graph.edges(data=True):
        data["weight"] = 10
    try:
        found = [measure(graph, usebounds=True, weight="weight") for measure in (nx.diameter, nx.radius)]
    except TypeError:
        skip("this version has no weighted diameter")
    expect_equal(found, [30, 20], "(diameter, radius)")
