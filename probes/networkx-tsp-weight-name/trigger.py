"""Hurt when the distances have another name than "weight", and the order of the stops can matter."""

import networkx as nx
from envcheck_probe import expect_close
from networkx.algorithms import approximation


def hurt(call):
    graph, name, method = call["G"], call["weight"], call["method"]
    if name == "weight" or len(graph if call["nodes"] is None else call["nodes"]) < (3 if graph.is_directed() else 4):
        return False
    if callable(name) or not (method is None or getattr(method, "__module__", "").startswith("networkx.")):
        return None  # A method of the caller's own may look the distances up under any name.
    # Where all edges are equally long, the distances between the stops may be so too.
    return True if len({data.get(name, 1) for _, _, data in graph.edges(data=True)}) > 1 else None


def harmless():
    place, graph = [0, 50, 10, 60, 20, 70], nx.Graph()
    graph.add_weighted_edges_from((a, b, abs(place[a] - place[b])) for a in range(6) for b in range(a))
    tour = approximation.traveling_salesman_problem(graph)
    expect_close(sum(abs(place[a] - place[b]) for a, b in zip(tour, tour[1:])), 140, rel=0.5)
