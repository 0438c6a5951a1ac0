"""Hurt when the antiderivative for a negative variable has the opposite slope."""

import sympy as sp
from envcheck_probe import expect_close
from sympy.integrals.meijerint import meijerint_indefinite


def hurt(call):
    integrand, x = call["f"], call["x"]
    if x.is_nonnegative or isinstance(integrand.as_independent(x)[1], sp.exp):
        return False
    if integrand.free_symbols != set([x]) or sp.count_ops(integrand) > 10:
        return None
    found = meijerint_indefinite(integrand, x)
    if found is None:
        return False
    point = sp.Rational(-7, 10)
    ratio = complex((found.diff(x) / integrand).subs(x, point).evalf())
    if abs(ratio + 1) < 1e-6:
        return True if x.is_nonpositive else None
    return False if abs(ratio - 1) < 1e-6 else None


def harmless():
    x = sp.Symbol("x")
    expect_close(float(sp.integrate(sp.sin(x) / x, (x, 1, 2))), 0.6593299064355118)
