"""Hurt when the simplified function has another value just below a bound."""

import sympy as sp
from envcheck_probe import expect_equal
from sympy.functions.elementary.piecewise import piecewise_simplify_arguments


def hurt(call):
    before = call["expr"]
    symbols = before.args[0].cond.free_symbols
    if len(symbols) != 1 or before.atoms(sp.Eq):
        return False
    x = list(symbols)[0]
    known, intervals = before._intervals(x, err_on_Eq=True)
    if not known:
        return False
    if len(intervals) > 10 or not all(low.is_number and high.is_number for low, high, _, _ in intervals):
        return None
    # Number the pieces, so that only the conditions are simplified and compared.
    before = sp.Piecewise(*[(number, piece.cond) for number, piece in enumerate(before.args)])
    after = piecewise_simplify_arguments(before)
    points = [low - step for low, _, _, _ in intervals if low.is_finite for step in (0, sp.Rational(1, 1000))]
    return any(before.subs(x, point) != after.subs(x, point) for point in points)


def harmless():
    x = sp.Symbol("x")
    expect_equal(int(sp.simplify(sp.Piecewise((1, sp.And(x >= 3, x <= 5)), (0, True))).subs(x, 0)), 0)
