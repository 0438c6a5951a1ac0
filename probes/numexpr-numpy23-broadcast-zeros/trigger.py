"""Hurt when an operand is broadcast over a table whose rows are longer than a block, and no multiple of it.

With shorter rows it depends on the number of threads, and a trial could corrupt the heap.
"""

import re
import sys

import numexpr
import numpy as np
from envcheck_probe import expect_equal

BLOCK = 1024


def operands(call):
    frame = sys._getframe()
    while frame.f_code.co_name != "evaluate":
        frame = frame.f_back
    scopes = [
        frame.f_back.f_locals if call["local_dict"] is None else call["local_dict"],
        frame.f_back.f_globals if call["global_dict"] is None else call["global_dict"],
        call,
    ]
    names = set(compile(call["ex"].strip(), "<expression>", "eval").co_names)
    names -= set(numexpr.expressions.functions) | {"real", "imag"}
    return [next(scope[name] for scope in scopes if name in scope) for name in names]


def hurt(call):
    values = operands(call) + ([] if call["out"] is None else [call["out"]])
    if not all(isinstance(value, np.ndarray) or np.isscalar(value) for value in values):
        return None
    arrays = [value for value in values if np.size(value) > 1]
    shape = np.broadcast_shapes(*[array.shape for array in arrays])
    if np.prod(shape) <= BLOCK or sum(length > 1 for length in shape) < 2:
        return False
    if re.search(r"\b(sum|prod|min|max)\(", call["ex"]) or call["order"] != "K":
        return None
    whole = [array for array in arrays if array.shape == shape]
    orders = [order for order in "CF" if all(array.flags[order] for array in whole)]
    if orders and len(whole) == len(arrays):
        return False
    if len(shape) != 2 or len(orders) != 1 or any(array.dtype != np.float64 for array in arrays):
        return None
    row = shape[-1] if orders == ["C"] else shape[0]
    return True if row > BLOCK and row % BLOCK else None


def harmless():
    tables = {"table": np.zeros((30, 4100)) + 6, "other": np.zeros((30, 4100)) + 2}
    expect_equal(int((numexpr.evaluate("table / other", local_dict=tables) != 3).sum()), 0)
