"""Hurt when Johnson's algorithm finds a negative cycle in a graph where Bellman-Ford finds none."""

import copy

import numpy as np
from envcheck_probe import expect_close
from scipy import sparse
from scipy.sparse import csgraph

MOST_NODES = 100


def hurt(call):
    given = dict(zip(("csgraph", "directed", "indices", "return_predecessors", "unweighted"), call["args"]), **call)
    graph = given["csgraph"]
    weights = graph.tocoo().data if sparse.issparse(graph) else np.asarray(graph)
    # Without directions, any negative edge is a real cycle.
    if given.get("unweighted") or not given.get("directed", True) or not (weights < 0).any():
        return False
    if np.shape(graph)[0] > MOST_NODES:
        return None
    return finds_cycle(csgraph.johnson, graph) and not finds_cycle(csgraph.bellman_ford, graph)


def finds_cycle(method, graph):
    try:
        method(copy.deepcopy(graph))
    except csgraph.NegativeCycleError:
        return True
    return False


def harmless():
    expect_close(csgraph.johnson(np.array([[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0]]))[2], [5.0, 3.0, 0.0])
    expect_close(csgraph.johnson(np.array([[0.0, -2.0], [0.0, 0.0]]))[0], [0.0, -2.0])
