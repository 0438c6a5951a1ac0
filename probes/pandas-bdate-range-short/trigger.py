"""Hurt when periods are counted back from an end that the frequency does not include."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    if not pd.isna(call["start"]) or not call["periods"]:
        return False
    offset = pd.tseries.frequencies.to_offset(call["offset"])
    if offset.is_on_offset(pd.Timestamp(call["end"])):
        return False
    return True if offset.n == 1 and not isinstance(offset, pd.offsets.BusinessHour) else None


def harmless():
    expect_equal([day.day for day in pd.bdate_range(end="2024-06-07", periods=3)], [5, 6, 7])
    expect_equal([day.day for day in pd.bdate_range(start="2024-06-09", periods=3)], [10, 11, 12])
