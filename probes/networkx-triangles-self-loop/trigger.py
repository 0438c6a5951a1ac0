"""Hurt when all nodes are counted, and a self-loop holds an equal object instead of the node itself."""

import networkx as nx
from envcheck_probe import expect_equal


def hurt(call):
    if call["nodes"] is not None:
        return False
    loops = ((node, neighbours) for node, neighbours in call["G"].adjacency() if node in neighbours)
    return any(all(other is not node for other in neighbours) for node, neighbours in loops)


def harmless():
    expect_equal(sum(nx.triangles(nx.Graph([(0, 1), (1, 2), (1, 1)])).values()), 0)
    expect_equal(nx.triangles(nx.parse_edgelist(["aa bb", "bb cc", "bb bb"]), "bb"), 0)
