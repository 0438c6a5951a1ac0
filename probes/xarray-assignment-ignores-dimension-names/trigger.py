"""Hurt when matching dimensions by position is not the same as matching them by name."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_equal


def hurt(call):
    value = call["value"]
    if isinstance(call["key"], str) or not isinstance(value, xr.DataArray) or value.size < 2:
        return False
    dims = call["self"][call["key"]].dims
    if dims[len(dims) - value.ndim :] == value.dims:
        return False
    return True if set(value.dims) <= set(dims) and 1 not in value.shape else None


def harmless():
    target = xr.DataArray(np.zeros((2, 2)), dims=("x", "y"))
    target[:] = xr.DataArray([[1.0, 2.0], [3.0, 4.0]], dims=("x", "y"))
    expect_equal(target.values, [[1.0, 2.0], [3.0, 4.0]])
