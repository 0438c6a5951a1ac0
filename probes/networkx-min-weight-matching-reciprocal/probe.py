"""Match the corners of a square in which the lightest edge lies opposite the heaviest."""

import networkx as nx
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    graph = nx.Graph()
    graph.add_weighted_edges_from([(0, 1, 1), (2, 3, 100), (1, 2, 10), (3, 0, 10)])
    matching = require(nx, "min_weight_matching")(graph)
    expect_equal(sum(graph[a][b]["weight"] for a, b in matching), 20, "in total")
