"""Hurt when the coordinate holds a missing duration."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_equal


def hurt(call):
    coordinate = call["coord"]
    if not isinstance(coordinate, xr.DataArray):
        return None
    if coordinate.dtype.kind != "m":
        return False
    return bool(np.isnat(coordinate.values).any()) if coordinate.variable._in_memory else None


def harmless():
    line = xr.DataArray([2.0, 0.0], dims="degree", coords={"degree": [1, 0]})
    expect_equal(xr.polyval(xr.DataArray(np.array([1], dtype="timedelta64[ns]"), dims="lag"), line).values, [2.0])
