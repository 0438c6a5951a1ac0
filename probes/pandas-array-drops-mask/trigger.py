"""Hurt when a masked array hides a number."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    data = call["data"]
    if not isinstance(data, np.ma.MaskedArray) or not np.ma.is_masked(data):
        return False
    if call["dtype"] is not None or data.dtype.kind not in "biuf":
        return None
    return not np.isnan(data.data[data.mask].astype(float)).all()


def harmless():
    expect_equal(pd.array(np.ma.array([1, 2], mask=[False, False])).isna(), [False, False])
