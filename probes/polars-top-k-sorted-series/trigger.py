"""Hurt when a Series is marked as sorted, and the values that are taken are not those of the right end."""

import sys

import polars as pl
from envcheck_probe import expect_equal


def series_wrapper():
    """Return the variables of the method of Series that has called the one of Expr, if one has."""
    frame = sys._getframe()
    while frame is not None and frame.f_globals.get("__name__") != "polars.series.utils":
        frame = frame.f_back
    return None if frame is None else frame.f_locals


def hurt(call):
    wrapper = series_wrapper()
    if wrapper is None or not isinstance(call["k"], int):
        return None
    values = wrapper["self"]
    if not any(values.flags.values()):
        return False
    method = wrapper["func"].__name__
    expected = values.drop_nulls().sort(descending=method == "top_k").head(call["k"])
    return sorted(getattr(values, method)(call["k"]).drop_nulls()) != sorted(expected)


def harmless():
    scores = pl.Series([30, 10, 40, 20])
    expect_equal([sorted(scores.top_k(2)), sorted(scores.sort().bottom_k(4))], [[30, 40], [10, 20, 30, 40]])
