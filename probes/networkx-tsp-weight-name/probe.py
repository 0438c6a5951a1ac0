"""Find a short tour of towns on a line, whose distances are not called "weight"."""

import networkx as nx
from envcheck_probe import expect, require
from networkx.algorithms import approximation


def probe():
    # type: () -> None
    solve = require(approximation, "traveling_salesman_problem")
    place = [0, 50, 10, 60, 20, 70, 30, 80, 40, 90]
    graph = nx.Graph()
    graph.add_edges_from((a, b, {"km": abs(place[a] - place[b])}) for a in range(10) for b in range(a))
    tour = solve(graph, weight="km")
    # The way there and back is 180 km, and the default method promises at most 1.5 times that.
    length = sum(abs(place[a] - place[b]) for a, b in zip(tour, tour[1:]))
    expect(length <= 270, "a tour of at most 270 km", "%s km" % length)
