"""Look for the units of a temperature on its variance and on its value in Celsius."""

import xarray as xr
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    kelvin = xr.DataArray([280.0, 290.0], dims=["time"], attrs={"units": "K"})
    expect_equal([kelvin.var().attrs.get("units"), (kelvin - 273.15).attrs.get("units")], [None, None])
