"""Hurt when the ranges overlap but the later start is not a date of the earlier range."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    early, late = sorted([call["self"], call["other"]], key=lambda dates: dates[0])
    return bool(late[0] <= early[-1]) and late[0] not in early


def harmless():
    first, second = pd.date_range("2020-01-01", periods=5, freq="B"), pd.date_range("2020-01-02", periods=5, freq="B")
    expect_equal(len(first.intersection(second)), 4)
