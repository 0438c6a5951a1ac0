"""Hurt when the count of a window does not fit the type of the data, and that window's sum is not 0."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_close

LARGE = 1000000


def hurt(call):
    windows = call["self"]
    data = windows.obj
    if data.dtype.kind not in "biu":
        return False
    largest = 1 if data.dtype.kind == "b" else np.iinfo(data.dtype).max
    if np.prod(windows.window) <= largest:
        return False
    if data.size > LARGE or not isinstance(data.variable._data, np.ndarray):
        return None
    return bool(((windows.count() > largest) & (abs(windows.sum()) > 0)).any())


def harmless():
    rainy = xr.DataArray([[1, 0, 0], [1, 1, 0]], dims=("y", "x"))
    expect_close(rainy.rolling(y=2, x=2).mean().values[1, 1:], [0.75, 0.25])
