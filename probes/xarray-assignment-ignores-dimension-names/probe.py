"""Assign a square array whose dimensions are in the other order."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    target = xr.DataArray(np.zeros((2, 2)), dims=("x", "y"))
    target[:] = xr.DataArray([[1.0, 2.0], [3.0, 4.0]], dims=("y", "x"))
    expect_equal(target.values, [[1.0, 3.0], [2.0, 4.0]])
