"""Hurt when a boolean array is a slice, and the result differs from that of a copy that starts at its own first bit."""

import sys

import pyarrow as pa
from envcheck_probe import expect_equal
from pyarrow import compute

LARGE = 200000


def hurt(call):
    values, others = call["args"][0], call["args"][1:]
    if getattr(values, "type", None) != pa.bool_():
        return False
    if not any(getattr(chunk, "offset", 0) for chunk in getattr(values, "chunks", [values])):
        return False
    if len(values) > LARGE:
        return None
    # The three functions are made from one template, and each keeps its name in a variable.
    frame = sys._getframe()
    while frame.f_globals.get("__name__") != "pyarrow.compute":
        frame = frame.f_back
    function = getattr(compute, frame.f_locals["func_name"])
    found, expected = function(values, *others), function(pa.array(values.to_pylist(), pa.bool_()), *others)
    return found.to_pylist() != expected.to_pylist()


def harmless():
    expect_equal(compute.fill_null_forward(pa.array([True, None, False])).to_pylist(), [True, True, False])
    expect_equal(compute.fill_null_forward(pa.array([0, 1, None]).slice(1)).to_pylist(), [1, 1])
