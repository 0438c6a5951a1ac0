"""Take every third of ten points on a range index."""

import xarray as xr
from envcheck_probe import expect_close, require


def probe():
    # type: () -> None
    index = require(xr, "indexes.RangeIndex").arange(0.0, 10.0, 1.0, dim="x")
    data = xr.Dataset(coords=xr.Coordinates.from_xindex(index))
    expect_close(data.isel(x=slice(None, None, 3))["x"].values, [0.0, 3.0, 6.0, 9.0])
