"""Average two dates that are 320 years apart."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    dates = xr.DataArray(np.array(["1700-07-01", "2020-07-01"], dtype="datetime64[ns]"), dims="time")
    try:
        middle = dates.mean().values
    except TypeError:
        skip("this version cannot average dates")
    expect_equal(str(middle)[:4], "1860")
