"""Hurt when the right side has a null in `by`, and the join gives another result without those rows."""

import sys
import warnings

import polars as pl
from envcheck_probe import expect_equal

LARGE = 200000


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
    left, right = call["self"], call["other"]
    names = call["by"] or call["by_right"]
    if not names:
        return False
    if isinstance(left, pl.LazyFrame):
        return False if is_inner_call("join_asof") else None
    names = [names] if isinstance(names, str) else list(names)
    if not any(right[name].null_count() for name in names):
        return False
    if left.height + right.height > LARGE:
        return None
    options = {name: value for name, value in call.items() if name not in ("self", "other")}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return not left.join_asof(right, **options).equals(left.join_asof(right.drop_nulls(names), **options))


def harmless():
    left = pl.DataFrame({"tick": [5], "site": [3]}).sort("tick")
    right = pl.DataFrame({"tick": [1, 2], "site": [3, None], "level": [10, 99]}).sort("tick")
    expect_equal(left.join_asof(right, on="tick", by="site")["level"].to_list(), [10])
