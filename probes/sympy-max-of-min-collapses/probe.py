"""Take the larger of two minima that share arguments."""

import sympy as sp
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    a, b, c = sp.symbols("a b c")
    larger = sp.Max(sp.Min(a, b), sp.Min(a, b, c))
    expect_equal(int(larger.subs({a: 2, b: 3, c: 1})), 2)
