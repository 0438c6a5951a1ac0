"""Make a series of seconds from floats."""

import pandas as pd
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    try:
        durations = pd.Series([2.0, 90.0], dtype="timedelta64[s]")
    except (TypeError, ValueError):
        skip("this version cannot make seconds from floats")
    if str(durations.dtype) != "timedelta64[s]":
        skip("this version keeps durations in nanoseconds only")
    expect_equal(durations.dt.total_seconds().tolist(), [2.0, 90.0])
