"""Hurt when times are encoded as whole numbers of a unit that does not divide their distance from the reference."""

import warnings

import numpy as np
from envcheck_probe import expect_close
from xarray.coding import times

LARGE = 1000000


def hurt(call):
    dates = np.asarray(call["dates"])
    if call["units"] is None or dates.dtype.kind != "M":
        return False
    if dates.size > LARGE:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        counts, units, calendar = times.encode_cf_datetime(**call)
        if not times._is_standard_calendar(calendar):
            return False
        known = ~np.isnat(dates)
        counts = np.asarray(counts)[known]
        if (counts % 1).any():
            return False
        return bool((times.decode_cf_datetime(counts.astype("int64"), units, calendar) != dates[known]).any())


def harmless():
    dates = np.array(["2000-01-01T00", "2000-01-01T06"], "datetime64[ns]")
    expect_close(times.encode_cf_datetime(dates, "days since 2000-01-01", dtype=np.dtype("float64"))[0], [0.0, 0.25])
