"""Hurt when a column whose array is marked as read-only, as `map` leaves it, is assigned to."""

import datetime

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    if not getattr(call["self"].values, "_readonly", False):
        return False
    return bool(np.any(call["mask"])) if "mask" in call else True


def harmless():
    days = pd.Series([datetime.datetime(2020, 1, 1)]).map(lambda day: day).copy()
    days.iloc[0] = datetime.datetime(2021, 1, 1)
    expect_equal(days.iloc[0].year, 2021)
