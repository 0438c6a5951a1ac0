"""Evaluate "a and c, or a equals b" where only the equality holds."""

import sympy as sp
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    a, b, c = sp.symbols("a b c")
    either = sp.Or(sp.And(a, c), sp.Eq(a, b))
    expect_equal(bool(either.subs({a: True, b: True, c: False})), True)
