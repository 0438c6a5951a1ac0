"""Hurt when the one `by` column is marked as sorted, and the rows that are taken have other values than they should."""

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


def method_name():
    """Return which of the two methods is called, which the wrapper around it knows."""
    frame = sys._getframe()
    while frame.f_globals.get("__name__") != "polars._utils.deprecation":
        frame = frame.f_back
    return frame.f_locals["function"].__name__


def hurt(call):
    frame, by, method = call["self"], call["by"], method_name()
    if isinstance(frame, pl.LazyFrame):
        return False if is_inner_call(method) else None
    if not any(any(column.flags.values()) for column in frame.get_columns()):
        return False
    by = list(by) if isinstance(by, (list, tuple)) else [by]
    if not all(isinstance(item, str) or (isinstance(item, pl.Expr) and item.meta.is_column()) for item in by):
        return None
    keys = frame.select(by)
    if keys.width > 1 or not any(keys.to_series().flags.values()):
        return False
    reverse = call["reverse"] if isinstance(call["reverse"], bool) else call["reverse"][0]
    expected = keys.to_series().sort(descending=(method == "top_k") != reverse, nulls_last=True).head(call["k"])
    found = getattr(keys, method)(call["k"], by=by, reverse=reverse).to_series()
    return not found.sort().equals(expected.sort())


def harmless():
    frame = pl.DataFrame({"score": [30, 10, 40, 20]})
    expect_equal(sorted(frame.top_k(2, by="score")["score"].to_list()), [30, 40])
