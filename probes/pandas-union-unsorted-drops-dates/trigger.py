"""Hurt when an unsorted union adds a range that reaches past both ends."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    first, second = call["self"], call["other"]
    return call["sort"] is False and bool(second[0] < first[0] and second[-1] > first[-1])


def harmless():
    expect_equal(len(pd.date_range("2020-01-03", periods=3).union(pd.date_range("2020-01-01", periods=8))), 8)
