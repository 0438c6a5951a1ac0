"""Hurt when the sum of a group is NaN although it has no NaN, and no infinities of both signs."""

import math
import re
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


def keys_of(groups):
    keys = [part for key in groups.by for part in (key if isinstance(key, (list, tuple)) else [key])]
    return keys + list(getattr(groups, "named_by", {}).values())


def can_be_tried(groups, found):
    """Whether the frame is small, and the trial would run none of the program's functions and draw nothing."""
    if groups.df.estimated_size() > 5000000 or not all(isinstance(key, (str, pl.Expr)) for key in keys_of(groups)):
        return False
    return not re.search(r"udf|map|python|shuffle|sample|random", " ".join(map(str, found + keys_of(groups))))


def tried(groups, frame, aggregation):
    keys = frame.select(keys_of(groups)).width
    result = frame.group_by(keys_of(groups), maintain_order=True).agg(aggregation.name.suffix(" tried"))
    return result[:, keys:]


def hurt(call):
    groups, found = call["self"], operands(call, ".sum()")
    if not found or (not hasattr(groups, "df") and is_inner_call("agg")):
        return False
    if not hasattr(groups, "df"):
        return None
    floats = [column for column in groups.df.get_columns() if column.dtype in (pl.Float32, pl.Float64)]
    if all(item.meta.is_column() for item in found) and not any(column.is_infinite().any() for column in floats):
        return False
    if not can_be_tried(groups, found):
        return None
    for operand in found:
        for total, values in zip(tried(groups, groups.df, operand.sum()), tried(groups, groups.df, operand)):
            if total.dtype in (pl.Float32, pl.Float64):
                plain = [sum(group.drop_nulls()) for group in values.filter(total.is_nan())]
                if not all(math.isnan(value) for value in plain):
                    return True
    return False


def harmless():
    frame = pl.DataFrame({"key": [1, 1, 2], "ratio": [1.0, float("inf"), 2.0]})
    totals = frame.group_by("key", maintain_order=True).agg(pl.col("ratio").sum())
    expect_equal(totals["ratio"].to_list(), [float("inf"), 2.0])
