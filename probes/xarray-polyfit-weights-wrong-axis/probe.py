"""Fit lines, with weights, to a cube whose values lie exactly on lines."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_close, require


def probe():
    # type: () -> None
    require(xr, "DataArray.polyfit")
    values = np.ones((3, 3, 2)) * np.array([1.0, 3.0, 5.0]).reshape(3, 1, 1)
    cube = xr.DataArray(values, dims=("t", "y", "x"), coords={"t": [0, 1, 2]})
    fit = cube.polyfit("t", 1, w=np.array([1.0, 2.0, 5.0]))
    expect_close(fit["polyfit_coefficients"].values[:, 0, 0], [2.0, 1.0])
