"""Print a two-argument arc tangent as Mathematica code."""

import sympy as sp
from envcheck_probe import expect_equal, require, skip


def probe():
    # type: () -> None
    x, y = sp.symbols("x y")
    code = require(sp, "mathematica_code")(sp.atan2(y, x))
    if not code.startswith("ArcTan"):
        skip("this version does not translate atan2")
    expect_equal(code, "ArcTan[x, y]")
