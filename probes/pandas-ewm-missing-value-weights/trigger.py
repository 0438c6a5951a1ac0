"""Hurt when the smoothing factor is 0.5, `adjust` is off, and a value that follows a gap moves the mean."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_close


def hurt(call):
    window = call["self"]
    if window._com != 1 or window.adjust or window.ignore_na:
        return False
    columns = pd.DataFrame(window._selected_obj).select_dtypes(["number", "bool"])
    is_plain = window.times is None and call["engine"] != "numba" and not hasattr(window, "_grouper")
    for values in columns.to_numpy(dtype=float, na_value=np.nan).T:
        places = np.flatnonzero(np.isfinite(values))
        gaps = np.flatnonzero(np.diff(places) > 1)
        if len(gaps) and np.ptp(values[places[: gaps[-1] + 2]]):
            return True if is_plain else None
    return None if pd.DataFrame(window._selected_obj).dtypes.eq(object).any() else False


def harmless():
    expect_close(float(pd.Series([float("nan"), 2.0, 8.0]).ewm(com=1, adjust=False).mean().iloc[-1]), 5.0)
    expect_close(float(pd.Series([2.0, float("nan"), 8.0]).ewm(com=1).mean().iloc[-1]), 6.8)
