"""Fit a line with weights, and look at the data again."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(xr, "DataArray.polyfit")
    data = xr.DataArray([[1.0], [3.0], [4.0]], dims=("t", "x"), coords={"t": [0, 1, 2]})
    data.polyfit("t", 1, w=np.array([1.0, 2.0, 3.0]))
    expect_equal(data.values[:, 0], [1.0, 3.0, 4.0])
