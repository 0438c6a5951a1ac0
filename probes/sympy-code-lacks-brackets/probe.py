"""Turn a division by a secant into a Python function."""

import math

import sympy as sp
from envcheck_probe import expect_close, skip


def probe():
    # type: () -> None
    x, y = sp.symbols("x y")
    try:
        value = sp.lambdify((x, y), y / sp.sec(x), "math")(1.0, 2.0)
    except NameError:
        skip("this version does not translate sec")
    expect_close(value, 2 * math.cos(1.0))
