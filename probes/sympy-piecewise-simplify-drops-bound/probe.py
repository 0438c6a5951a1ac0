"""Simplify a step that is 1 on (3, 5] only, and read it at 0."""

import sympy as sp
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    x = sp.Symbol("x")
    step = sp.Piecewise((1, sp.And(x > 3, x <= 5)), (0, True))
    expect_equal(int(sp.simplify(step).subs(x, 0)), 0)
