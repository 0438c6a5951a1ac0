"""Count the walks of two steps along a path of three nodes."""

import networkx as nx
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    adjacency = nx.adjacency_matrix(nx.path_graph(3))
    expect_equal((adjacency * adjacency).toarray(), [[1, 0, 1], [0, 2, 0], [1, 0, 1]])
