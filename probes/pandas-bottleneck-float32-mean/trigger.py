"""Hurt when the mean of float32 values is off by more than 1e-4 of their size."""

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
        found = np.ma.masked_invalid(np.atleast_1d(nanops.nanmean(values, axis=axis)))
        error = np.ma.filled(abs(found - exact.mean(axis)) / abs(exact).mean(axis), 0).max()
    return True if error > 1e-4 else False if error < 1e-5 else None


def harmless():
    expect_close(float(pd.Series(np.full(500000, 0.7)).mean()), 0.7)
    expect_close(float(pd.Series(np.full(200, 0.7, dtype="float32")).mean()), 0.7, rel=1e-5)
