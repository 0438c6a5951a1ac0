"""Hurt when the deviation of float32 values is off by much more than their own rounding explains."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_close
from pandas.core import nanops

SHORT = 100
LARGE = 2000000


def hurt(call):
    values, axis = call["values"], call.get("axis")
    if values.dtype != np.float32 or not call["skipna"] or not nanops._USE_BOTTLENECK or call.get("mask") is not None:
        return False
    if (values.size if axis is None else values.shape[axis]) <= SHORT:
        return False
    if values.size > LARGE:
        return None
    exact = np.ma.masked_invalid(values.astype("float64"))
    with np.errstate(all="ignore"):
        found = np.ma.masked_invalid(np.atleast_1d(nanops.nanstd(values, axis=axis, ddof=0)))
        spread = exact.std(axis)
        error = np.ma.filled(abs(found - spread) / (spread + 0.1 * abs(exact).mean(axis)), 0).max()
    return True if error > 5e-4 else False if error < 2e-5 else None


def harmless():
    expect_close(float(pd.Series(np.full(500000, 700.7)).std()), 0.0, absolute=1e-6)
    expect_close(float(pd.Series(np.array([1, 3] * 500, dtype="float32")).var(ddof=0)), 1.0, rel=1e-5)
