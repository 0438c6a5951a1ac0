"""Hurt when `maximum` or `minimum` gives a number at a place where one of its operands is NaN."""

import ast
import sys

import numexpr
import numpy as np
from envcheck_probe import expect_equal

LARGE = 1000000


def hurt(call):
    if "maximum" not in call["ex"] and "minimum" not in call["ex"]:
        return False
    frame = sys._getframe()
    while frame.f_code.co_name != "evaluate":
        frame = frame.f_back
    scope = dict(frame.f_back.f_globals if call["global_dict"] is None else call["global_dict"])
    scope.update(frame.f_back.f_locals if call["local_dict"] is None else call["local_dict"])
    nodes = list(ast.walk(ast.parse(call["ex"].strip())))
    names = set(node.id for node in nodes if isinstance(node, ast.Name))
    scope.update((name, call[name]) for name in names if name in call and name not in scope)
    if any(np.size(scope[name]) > LARGE for name in names if name in scope):
        return None
    for node in nodes:
        if isinstance(node, ast.Call) and node.func.id in ("maximum", "minimum"):
            result, first, second = [numexpr.evaluate(ast.unparse(part), scope, {}) for part in [node] + node.args]
            if ((np.isnan(first) | np.isnan(second)) & ~np.isnan(result)).any():
                return True
    return False


def harmless():
    operands = {"a": np.array([np.nan, 3.0]), "b": np.array([1.0, 4.0])}
    expect_equal(numexpr.evaluate("a + maximum(b, 2)", local_dict=operands), [float("nan"), 7.0])
