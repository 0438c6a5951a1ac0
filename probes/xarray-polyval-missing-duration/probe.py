"""Evaluate a line at a duration and at NaT."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    polyval = require(xr, "polyval")
    lags = np.array([1, "NaT"], dtype="timedelta64[ns]")
    lags = xr.DataArray(lags, dims="lag", coords={"lag": lags}, name="lag")
    line = xr.DataArray([1.0, 0.0], dims="degree", coords={"degree": [1, 0]})
    expect_equal(polyval(lags, line).values, [1.0, float("nan")])
