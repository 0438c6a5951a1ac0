"""Hurt when predecessors count as neighbours, and the sum over a node's successors differs from the right one."""

import networkx as nx
from envcheck_probe import expect_equal

MOST_EDGES = 100000


def hurt(call):
    graph, source, weight = call["G"], call["source"], call["weight"]
    if not graph.is_directed() or source == "out":
        return False
    if graph.is_multigraph() or graph.number_of_edges() > MOST_EDGES:
        return None
    degrees = dict({"in": graph.in_degree, "out": graph.out_degree, "in+out": graph.degree}[call["target"]]())
    if iter(call["nodes"] or ()) is call["nodes"]:
        return None
    for node in graph.nbunch_iter(call["nodes"]):
        before, after = (
            sum(degrees[other] * (1 if weight is None else data.get(weight, 1)) for other, data in side[node].items())
            for side in (graph.pred, graph.succ)
        )
        right = before if source == "in" else before + after
        if graph.pred[node] and abs(after - right) > 1e-9 * abs(right):
            return True
    return False


def harmless():
    found = nx.average_neighbor_degree(nx.DiGraph([(0, 1), (1, 2), (2, 3)]))
    expect_equal([found[node] for node in range(4)], [1, 1, 0, 0])
    found = nx.average_neighbor_degree(nx.DiGraph([(0, 1), (1, 2), (2, 0)]), source="in", target="in")
    expect_equal([found[node] for node in range(3)], [1, 1, 1])
