"""Average the in-degrees of the predecessors on a directed path."""

import networkx as nx
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    found = nx.average_neighbor_degree(nx.DiGraph([(0, 1), (1, 2), (2, 3)]), source="in", target="in")
    expect_equal([found[node] for node in range(4)], [0, 0, 1, 1])
