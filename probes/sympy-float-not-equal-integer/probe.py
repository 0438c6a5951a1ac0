"""Compare the value of an expression at a float with an integer."""

import sympy
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    x = sympy.Symbol("x")
    expect_equal(bool((x**2).subs(x, 2.0) == 4), True)
