"""Hurt when some row has a null in the only `on` column, and a column is made for it."""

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
    frame, wanted = call["self"], call.get("on_columns")
    if isinstance(frame, pl.LazyFrame) and is_inner_call("pivot"):
        return False
    if isinstance(wanted, (list, tuple, pl.Series)) and not any(value is None for value in wanted):
        return False
    if isinstance(frame, pl.LazyFrame):
        return None
    keys = frame.select(call["on"])
    if not any(keys.null_count().row(0)):
        return False
    return True if keys.width == 1 and not isinstance(wanted, pl.DataFrame) else None


def harmless():
    frame = pl.DataFrame({"shop": [1, None], "kind": ["tea", "tea"], "sold": [5, 7]})
    expect_equal(frame.pivot(on="kind", index="shop", values="sold", aggregate_function="sum")["tea"].to_list(), [5, 7])
