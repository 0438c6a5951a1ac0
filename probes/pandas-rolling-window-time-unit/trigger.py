"""Hurt when a window of time, measured in the index's own coarser unit, takes in rows that it should not."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal

NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3}


def hurt(call):
    windows = call["self"]
    factor = NANOSECONDS.get(getattr(windows._on, "unit", None))
    if not factor or windows._win_freq_i8 is None:
        return False
    length = windows._win_freq_i8 / (2.0 if windows.center else 1.0)
    side = "left" if windows.closed in ("left", "both") else "right"
    for rows in windows._grouper.indices.values() if hasattr(windows, "_grouper") else [slice(None)]:
        times = np.sort(windows._on.asi8[rows])
        times = times - times[:1]
        if (times.searchsorted(times - length, side) != times.searchsorted(times - length / factor, side)).any():
            return True
    return None if windows.center else False


def harmless():
    index = pd.date_range("2020-01-01", periods=4, freq="s")
    values = [1.0, 2.0, 4.0, 8.0]
    expect_equal(pd.Series(values, index=index).rolling("2s").sum().tolist(), [1.0, 3.0, 6.0, 12.0])
    expect_equal(pd.Series(values, index=index.as_unit("us")).rolling("1h").sum().tolist(), [1.0, 3.0, 7.0, 15.0])
