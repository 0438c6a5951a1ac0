"""Hurt when the dtype has no stated size, `max_rows` is more than one block, and the input has rows beyond it."""

import numpy as np
from envcheck_probe import expect_equal, lines_in

BLOCK = 50000
MOST_LINES = 1000000


def hurt(call):
    dtype, wanted, skipped = np.dtype(call["dtype"]), call["max_rows"], call["skiprows"]
    is_unsized = (dtype.kind in "SU" and dtype.itemsize == 0) or dtype == np.dtype("M8")
    if not is_unsized or wanted is None or wanted <= BLOCK:
        return False
    # These releases skip `skiprows` lines again before they read on.
    enough = wanted + 2 * skipped + 1
    lines = lines_in(call["fname"], min(enough, MOST_LINES))
    if lines is None or len(lines) == MOST_LINES:
        return None
    if len(lines) < enough:
        return False
    if hasattr(call["fname"], "name") and hasattr(call["fname"], "tell") and call["fname"].tell():
        return None
    marks = call["comments"] or ()
    marks = tuple(text(mark) for mark in ([marks] if isinstance(marks, (str, bytes)) else marks))
    rows = (text(line).strip() for line in lines[skipped:])
    return True if all(row and not row.startswith(marks) for row in rows) else None


def text(line):
    return line.decode("latin-1") if isinstance(line, bytes) else line


def harmless():
    expect_equal(len(np.loadtxt(["1"] * 50009, max_rows=50003)), 50003)
    expect_equal(len(np.loadtxt(["x"] * 50009, dtype=str, max_rows=BLOCK)), BLOCK)
    expect_equal(len(np.loadtxt(["x"] * 50003, dtype=str, max_rows=50003)), 50003)
