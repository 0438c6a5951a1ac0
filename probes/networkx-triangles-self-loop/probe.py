"""Count the triangles of a path with a self-loop, whose nodes are equal but distinct objects."""

import networkx as nx
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    graph = nx.parse_edgelist(["aa bb", "bb cc", "bb bb"])
    expect_equal(sum(nx.triangles(graph).values()), 0, "triangle corners")
