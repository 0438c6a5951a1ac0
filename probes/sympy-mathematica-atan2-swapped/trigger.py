"""Hurt when the expression holds an atan2 of two different arguments."""

import sympy as sp
from envcheck_probe import expect_equal


def hurt(call):
    if not isinstance(call["expr"], (sp.Basic, sp.MatrixBase)):
        return None
    return any(angle.args[0] != angle.args[1] for angle in call["expr"].atoms(sp.atan2))


def harmless():
    expect_equal(sp.mathematica_code(sp.atan(sp.Symbol("x"))), "ArcTan[x]")
