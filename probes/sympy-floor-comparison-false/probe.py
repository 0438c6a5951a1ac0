"""Compare a real symbol with its floor, then put one half in."""

import sympy as sp
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    x = sp.Symbol("x", real=True)
    expect_equal(bool(sp.sympify(sp.floor(x) < x).subs(x, sp.Rational(1, 2))), True)
