"""Hurt when the skew or kurtosis of data with gaps is NaN for a window that has enough values, not all equal."""

import math

import numpy as np
import pandas as pd
from envcheck_probe import expect_close

LARGE = 200000
VALUES_NEEDED = {"skew": 3, "kurt": 4}


def hurt(call):
    windows, name = call["self"], call["name"]
    if name not in VALUES_NEEDED:
        return False
    data = pd.DataFrame(windows._selected_obj)
    if data.size > LARGE:
        return None
    if not (data.isna() | data.isin([np.inf, -np.inf])).to_numpy().any():
        return False
    results = [getattr(windows, method)(numeric_only=call["numeric_only"]) for method in (name, "count", "std")]
    found, count, spread = [np.asarray(result, dtype=float) for result in results]
    is_lost = (np.isnan(found) & (count >= VALUES_NEEDED[name]) & (spread > 1e-6)).any()
    # An infinity counts as a value in `count`, and as a gap elsewhere.
    return None if is_lost and data.isin([np.inf, -np.inf]).to_numpy().any() else bool(is_lost)


def harmless():
    expect_close(float(pd.Series([2.0, 5.0, 1.0, 1.0, 4.0]).rolling(3).skew().iloc[-1]), math.sqrt(3), rel=1e-6)
