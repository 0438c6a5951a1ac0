"""Ask whether two separate triangles are 2-edge-connected."""

import networkx as nx
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    graph = nx.Graph([(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)])
    expect_equal(require(nx, "is_k_edge_connected")(graph, 2), False)
