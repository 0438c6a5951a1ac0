"""Hurt when dates in one mean are further apart than a count of nanoseconds can hold."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_equal


def hurt(call):
    dates = call["array"]
    if getattr(getattr(dates, "dtype", None), "kind", None) != "M":
        return False
    if not isinstance(dates, np.ndarray) or dates.size > 1000000 or dates.dtype != "datetime64[ns]":
        return None
    counts = dates[~np.isnat(dates)].astype("int64")
    return bool(counts.size) and int(counts.max()) - int(counts.min()) >= 2 ** 63


def harmless():
    dates = xr.DataArray(np.array(["2000-07-01", "2020-07-01"], dtype="datetime64[ns]"), dims="time")
    expect_equal(str(dates.mean().values)[:4], "2010")
