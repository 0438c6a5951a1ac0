"""Hurt when the rate of a signal of integers is changed with a filter that the function designs itself."""

import numpy as np
from envcheck_probe import expect_close, expect_equal
from scipy import signal


def hurt(call):
    values = np.asarray(call["x"])
    if values.dtype.kind not in "iub" or call["up"] == call["down"] or isinstance(call["window"], (list, np.ndarray)):
        return False
    if call["padtype"] in ("mean", "median", "minimum", "maximum"):
        # This level is taken out first and put back last, so a flat signal survives.
        return bool(np.any(values.min(axis=call["axis"]) != values.max(axis=call["axis"])))
    return bool(values.any() or call["cval"])


def harmless():
    expect_close(signal.resample_poly(np.full(60, 1000.0), 3, 2)[45], 1000.0, rel=0.01)
    expect_equal(signal.resample_poly(np.array([1, 2, 3]), 2, 2), [1, 2, 3])
