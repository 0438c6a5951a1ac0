"""Intersect business days at nine with business days at ten."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    nine = pd.date_range("2020-01-01 09:00", periods=5, freq="B")
    ten = pd.date_range("2020-01-01 10:00", periods=5, freq="B")
    expect_equal(len(nine.intersection(ten)), 0, "dates")
