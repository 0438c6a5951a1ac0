"""Integrate sin(x)/x, which is positive there, from -1 to 0."""

import sympy as sp
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    x = sp.Symbol("x")
    expect_close(float(sp.integrate(sp.sin(x) / x, (x, -1, 0))), 0.946083070367183)
