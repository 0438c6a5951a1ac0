"""Hurt when a matching with as many edges weighs less than the one found. Only a small graph is tried."""

import networkx as nx
from envcheck_probe import expect_equal

MOST_EDGES = 300


def hurt(call):
    graph, name = call["G"], call["weight"]
    edges = list(graph.edges(data=name, default=1))
    if not edges:
        return False
    if len(edges) > MOST_EDGES:
        return None
    ceiling, flipped = 1 + max(weight for _, _, weight in edges), nx.Graph()
    flipped.add_weighted_edges_from((a, b, ceiling - weight) for a, b, weight in edges)
    matchings = nx.min_weight_matching(graph, call["maxcardinality"], name), nx.max_weight_matching(flipped, True)
    if len(matchings[0]) != len(matchings[1]):
        return None
    found, least = (sum(graph[a][b].get(name, 1) for a, b in matching) for matching in matchings)
    return found - least > 1e-9 * abs(least)


def harmless():
    graph = nx.Graph()
    graph.add_weighted_edges_from([(0, 1, 1), (2, 3, 2), (1, 2, 10), (3, 0, 10)])
    expect_equal(sum(graph[a][b]["weight"] for a, b in nx.min_weight_matching(graph)), 3)
