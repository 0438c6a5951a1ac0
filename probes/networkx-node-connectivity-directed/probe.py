"""Ask for the connectivity of a directed triangle with a node that nothing can reach."""

import networkx as nx
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    graph = nx.DiGraph([("a", "b"), ("b", "c"), ("c", "a"), ("outside", "a")])
    expect_equal(require(nx, "node_connectivity")(graph), 0)
