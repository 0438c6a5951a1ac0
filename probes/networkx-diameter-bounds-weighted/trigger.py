"""Hurt when, with weights, the bounding algorithm disagrees with the eccentricities. Only a small graph is tried."""

import networkx as nx
from envcheck_probe import expect_equal

MOST_WORK = 50000


def hurt(call):
    graph, weight, measure = call["G"], call["weight"], call["compute"]
    if weight is None:
        return False
    if callable(weight) or len(graph) * graph.number_of_edges() > MOST_WORK or measure == "eccentricities":
        return None
    found = nx.algorithms.distance_measures._extrema_bounding(graph, measure, weight)
    right = getattr(nx, measure)(graph, weight=weight)
    if measure in ("center", "periphery"):
        return None if set(found) != set(right) else False  # Rounding alone can break a tie.
    return abs(found - right) > 1e-9 * right


def harmless():
    graph = nx.path_graph(4)
    nx.set_edge_attributes(graph, 0.5, "weight")
    expect_equal([nx.diameter(graph, usebounds=True), nx.diameter(graph, usebounds=True, weight="weight")], [3, 1.5])
