"""Hurt when an aggregation of a frame in memory takes the `arg_max` or `arg_min` of booleans."""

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


def expressions(call):
    items = list(call["aggs"]) + [value for name, value in call.items() if name not in ("self", "aggs")]
    # An iterator cannot be read without using it up. The error counts as "cannot tell".
    if any(hasattr(item, "__next__") for item in items):
        raise TypeError("the aggregations are an iterator")
    items = [part for item in items for part in ([item] if isinstance(item, (str, pl.Expr)) else item)]
    return [item for item in items if isinstance(item, pl.Expr)]


def operands(call, ending):
    """Return every expression to which the aggregations apply the method that prints as `ending`."""
    found, waiting = [], [item for item in expressions(call) if ending in str(item)]
    while waiting:
        item = waiting.pop()
        inputs = item.meta.pop()
        found += inputs if str(item).endswith(ending) and len(inputs) == 1 else []
        waiting += inputs
    return found


def hurt(call):
    groups, found = call["self"], operands(call, ".arg_max()") + operands(call, ".arg_min()")
    if not found or (not hasattr(groups, "df") and is_inner_call("agg")):
        return False
    if not hasattr(groups, "df"):
        return None
    return any(pl.Boolean in groups.df.lazy().select(operand).collect_schema().dtypes() for operand in found)


def harmless():
    frame = pl.DataFrame({"key": [1, 1, 1], "alarm": [0, 1, 0]})
    expect_equal(frame.group_by("key").agg(pl.col("alarm").arg_max())["alarm"].to_list(), [1])
