"""Add up the angles of a pentagon whose first corner points inwards."""

import math

import sympy as sp
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    pentagon = sp.Polygon((1, 1), (2, 0), (2, 2), (0, 2), (0, 0))
    expect_close(float(sum(pentagon.angles.values())), 3 * math.pi)
