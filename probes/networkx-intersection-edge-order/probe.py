"""Intersect two copies of an undirected path whose nodes were added in opposite orders."""

import networkx as nx
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    first, second = nx.Graph([(0, 1), (1, 2)]), nx.Graph([(2, 1), (1, 0)])
    expect_equal(nx.intersection(first, second).number_of_edges(), 2, "edges")
