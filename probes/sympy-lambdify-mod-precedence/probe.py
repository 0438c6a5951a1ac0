"""Turn twice a remainder into a Python function."""

import sympy as sp
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    x, y = sp.symbols("x y")
    try:
        value = sp.lambdify((x, y), 2 * sp.Mod(x, y), "math")(5, 7)
    except NameError:
        skip("this version does not translate Mod")
    expect_equal(int(value), 10)
