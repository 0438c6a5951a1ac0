"""Look for an edge that a view of a multigraph leaves out."""

import networkx as nx
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    graph = nx.MultiGraph([(0, 1), (1, 2), (0, 2)])
    view = require(graph, "edge_subgraph")([(0, 1, 0), (1, 2, 0)])
    expect_equal(view.has_edge(0, 2), False)
