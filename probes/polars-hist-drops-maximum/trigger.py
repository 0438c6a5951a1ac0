"""Hurt when the bins that `bin_count` makes for the smallest and the largest value do not count both."""

import sys

import polars as pl
from envcheck_probe import expect_equal


def is_inner_call(name):
    """Whether the call comes from the method of that name of data in memory, which is judged itself."""
    frame = sys._getframe()
    while frame is not None:
        if frame.f_globals.get("__name__", "").startswith(("polars.dataframe.", "polars.series.")):
            if name in (frame.f_code.co_name, getattr(frame.f_locals.get("func"), "__name__", None)):
                return True
        frame = frame.f_back
    return False


def hurt(call):
    values = call["self"]
    if call["bins"] is not None:
        return False
    if isinstance(values, pl.Expr):
        return False if is_inner_call("hist") else None
    if values.min() is None:
        return False
    ends = pl.Series([values.min(), values.max()], dtype=values.dtype)
    try:
        return ends.hist(bin_count=call["bin_count"])["count"].sum() < 2
    except pl.exceptions.PanicException:
        return None


def harmless():
    expect_equal(pl.Series([0.0, 1.0, 4.0]).hist(bin_count=4)["count"].sum(), 3)
