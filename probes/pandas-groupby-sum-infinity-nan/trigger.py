"""Hurt when a value follows an infinity in its group, and no infinity of the other sign makes NaN the right sum."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    values = call["values"]
    if call["how"] not in ("add", "sum") or values.dtype.kind != "f":
        return False
    if not isinstance(values, np.ndarray):
        values = values.to_numpy(dtype=float, na_value=np.nan)
    if not np.isinf(values).any():
        return False
    ids = call["self"].group_info[0]
    for column in np.atleast_2d(values):
        rows = np.flatnonzero(~np.isnan(column) & (ids >= 0))
        is_followed = pd.Index(ids[rows]).duplicated(keep="last")
        spoilt = set(ids[rows[is_followed & np.isinf(column[rows])]])
        if spoilt - (set(ids[column == np.inf]) & set(ids[column == -np.inf])):
            return True
    return False


def harmless():
    expect_equal(pd.Series([1.0, float("inf"), 1.0]).groupby([0, 0, 1]).sum().tolist(), [float("inf"), 1.0])
