"""Hurt when the coefficients of `polyfit`, beyond the constant, are evaluated on dates or spans of time."""

import xarray as xr
from envcheck_probe import expect_close


def hurt(call):
    coord, fit = call["coord"], call["coeffs"]
    coords = coord.data_vars.values() if isinstance(coord, xr.Dataset) else [coord]
    if all(item.dtype.kind not in "MmO" for item in coords) or not fit[call["degree_dim"]].values.any():
        return False
    names = list(fit.data_vars) if isinstance(fit, xr.Dataset) else [fit.name]
    if not any(str(name).endswith("polyfit_coefficients") for name in names) or isinstance(coord, xr.Dataset):
        return None
    # A fit that starts at 0, which for dates is the start of 1970, is right.
    return True if coord.dtype.kind != "O" and coord.values.astype("int64").all() else None


def harmless():
    series = xr.DataArray([10.0, 20.0, 30.0], dims="day", coords={"day": [1, 11, 21]})
    fit = series.polyfit("day", 1)
    expect_close(xr.polyval(series["day"], fit["polyfit_coefficients"]).values, [10.0, 20.0, 30.0], rel=1e-6)
