"""Count the walks of two steps along a path of three nodes."""

import networkx as nx
import scipy.sparse
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    if hasattr(nx, "to_scipy_sparse_array"):  # Such a networkx cannot build the matrix with an older scipy.
        require(scipy.sparse, "coo_array")
    adjacency = nx.adjacency_matrix(nx.path_graph(3))
    expect_equal((adjacency * adjacency).toarray(), [[1, 0, 1], [0, 2, 0], [1, 0, 1]])
