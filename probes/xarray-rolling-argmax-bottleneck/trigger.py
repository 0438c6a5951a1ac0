"""Hurt when bottleneck finds the places of extremes, and some are not in the middle of their window."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_equal

LARGE = 1000000


def hurt(call):
    windows, find = call["self"], call["func"]
    if find.__name__ not in ("move_argmax", "move_argmin"):
        return False
    if windows.obj.size > LARGE:
        return None
    length, axis = windows.window[0], windows.obj.get_axis_num(windows.dim[0])
    places = find(windows.obj.values, window=length, min_count=windows.min_periods, axis=axis)
    return bool((places[~np.isnan(places)] != (length - 1) / 2.0).any())


def harmless():
    expect_equal(xr.DataArray([1.0, 2.0, 3.0, 4.0], dims="day").rolling(day=3).max().values[2:], [3, 4])
