"""Hurt when `s` is given by keyword and `e` is left out. Writing `e=None` avoids the fault."""

import sys

import numpy as np
from envcheck_probe import expect_close
from scipy import linalg


def hurt(call):
    if call["s"] is None or call["e"] is not None:
        return False
    # `call` has the defaults filled in, so only the frame of scipy's wrapper shows whether `e` was written.
    frame = sys._getframe()
    while frame is not None and frame.f_globals.get("__name__") != "scipy._lib._util":
        frame = frame.f_back
    if frame is None:
        return None
    return len(frame.f_locals["args"]) < 5 and "e" not in frame.f_locals["kwargs"]


def harmless():
    a, b, q, r, s = (np.array([[value]]) for value in (1.0, 1.0, 12.0, 1.0, 2.0))
    expect_close(linalg.solve_continuous_are(a, b, q, r, e=None, s=s), [[2.0]])
    expect_close(linalg.solve_continuous_are(a, b, q, r, None, s), [[2.0]])
    expect_close(linalg.solve_continuous_are(a, b, q, r, e=np.eye(1), s=s), [[2.0]])
