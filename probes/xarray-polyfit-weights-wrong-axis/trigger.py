"""Hurt when unequal weights meet a variable of three or more dimensions."""

import numpy as np
import xarray as xr
from envcheck_probe import expect_close


def hurt(call):
    data, weights = call["self"], call["w"]
    if weights is None or all(item.ndim < 3 for item in data.data_vars.values() if call["dim"] in item.dims):
        return False
    weights = data.coords[weights].variable if isinstance(weights, str) else weights
    if not isinstance(getattr(weights, "data", weights), (np.ndarray, memoryview, list, tuple)):
        return None
    return len(set(np.asarray(weights).tolist())) > 1


def harmless():
    line = xr.DataArray([[1.0], [3.0], [5.0]], dims=("t", "x"), coords={"t": [0, 1, 2]})
    fit = line.polyfit("t", 1, w=np.array([1.0, 2.0, 5.0]))
    expect_close(fit["polyfit_coefficients"].values[:, 0], [2.0, 1.0])
