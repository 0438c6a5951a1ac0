"""Hurt when the whole denominator of a product is a reciprocal function that has to be rewritten."""

import sympy as sp
from envcheck_probe import expect_close
from sympy.printing.codeprinter import CodePrinter


def hurt(call):
    expression = call["expr"]
    if not isinstance(expression, sp.Basic):
        return None
    for power in expression.atoms(sp.Pow):
        if power.exp == -1 and isinstance(power.base, (sp.sec, sp.csc, sp.cot)):
            is_product = any(sp.denom(item) == power.base for item in expression.atoms(sp.Mul))
            is_plain = call["modules"] in ("math", "numpy", ["math"], ["numpy"]) and not call.get("cse")
            return True if is_product and is_plain else None
    rewritten = CodePrinter._rewriteable_functions
    return None if any(type(item).__name__ in rewritten for item in sp.preorder_traversal(expression)) else False


def harmless():
    x, y = sp.symbols("x y")
    expect_close(sp.lambdify((x, y), y / sp.cos(x), "math")(0.0, 2.0), 2.0)
