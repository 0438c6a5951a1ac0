"""Hurt when rows are skipped, the dtype has no stated size, and the input has more than one block of lines."""

import io

import numpy as np
from envcheck_probe import expect_equal, lines_in

BLOCK = 50000


def hurt(call):
    dtype = np.dtype(call["dtype"])
    is_unsized = (dtype.kind in "SU" and dtype.itemsize == 0) or dtype == np.dtype("M8")
    if not is_unsized or not call["skiprows"] or (call["max_rows"] is not None and call["max_rows"] <= BLOCK):
        return False
    lines = lines_in(call["fname"], BLOCK + call["skiprows"] + 1)
    return None if lines is None else len(lines) > BLOCK + call["skiprows"]


def harmless():
    numbers = u"1\n" * 60000
    expect_equal(len(np.loadtxt(io.StringIO(numbers), skiprows=1)), 59999)
    expect_equal(len(np.loadtxt(io.StringIO(numbers), dtype=str)), 60000)
    expect_equal(len(np.loadtxt(io.StringIO(u"a\n" * 100), dtype=str, skiprows=1)), 99)
