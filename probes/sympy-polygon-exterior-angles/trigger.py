"""Hurt when the first corner turns against the outline."""

import math

import sympy as sp
from envcheck_probe import expect_close


def hurt(call):
    polygon = call["self"]
    if polygon.free_symbols:
        return None
    last, first, second = polygon.vertices[-1], polygon.vertices[0], polygon.vertices[1]
    arrive, leave = first - last, second - first
    return bool((arrive.x * leave.y - arrive.y * leave.x) * polygon.area < 0)


def harmless():
    pentagon = sp.Polygon((0, 0), (1, 1), (2, 0), (2, 2), (0, 2))
    expect_close(float(sum(pentagon.angles.values())), 3 * math.pi)
