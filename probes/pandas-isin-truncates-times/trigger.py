"""Hurt when a value that the unit of the column cannot hold matches once it is cut down."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    column, values = call["self"], call["values"]
    if column.dtype.kind not in "mM" or getattr(column, "unit", "ns") == "ns":
        return False
    if len(column) + len(values) > 1000000:
        return None
    values = pd.Index(values)
    if values.dtype.kind != column.dtype.kind or (getattr(values, "tz", None) is None) != (
        getattr(column, "tz", None) is None
    ):
        return None
    cut = values.as_unit(column.unit)
    is_whole = (cut == values) | values.isna()
    return bool(np.isin(np.setdiff1d(cut.asi8[~is_whole], cut.asi8[is_whole]), column.asi8).any())


def harmless():
    seconds = pd.Series(np.array(["2020-01-01T00:00:00"], dtype="datetime64[s]"))
    expect_equal(seconds.isin(pd.DatetimeIndex(["2020-01-01 00:00:00"])).tolist(), [True])
