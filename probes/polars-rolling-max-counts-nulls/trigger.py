"""Hurt when a column has nulls, and its rolling extremes are null in other places than its rolling sum."""

import sys

import polars as pl
from envcheck_probe import expect_equal

LARGE = 1000000


def series_wrapper():
    """Return the variables of the method of Series that has called the one of Expr, if one has."""
    frame = sys._getframe()
    while frame is not None and frame.f_globals.get("__name__") != "polars.series.utils":
        frame = frame.f_back
    return None if frame is None else frame.f_locals


def hurt(call):
    wrapper = series_wrapper()
    if wrapper is None:
        return None
    values = wrapper["self"]
    if not values.null_count():
        return False
    if len(values) > LARGE or call["weights"] is not None:
        return None
    options = {name: call[name] for name in ("window_size", "min_samples", "center")}
    found = getattr(values, wrapper["func"].__name__)(**options)
    return not found.is_null().equals(values.to_physical().cast(pl.Float64).rolling_sum(**options).is_null())


def harmless():
    expect_equal(pl.Series([5.0, 1.0, 2.0, 8.0]).rolling_max(3).to_list(), [None, None, 5.0, 8.0])
