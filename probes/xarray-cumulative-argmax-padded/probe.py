"""Find where the largest value so far stands."""

import xarray as xr
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(xr, "DataArray.cumulative")
    data = xr.DataArray([1.0, 3.0, 2.0, 5.0], dims="time")
    expect_equal(data.cumulative("time").argmax().values, [0, 1, 1, 3])
