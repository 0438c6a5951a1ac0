"""Hurt when a grouped extreme of reordered values differs from the one on the same frame without its sorted marks."""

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
    groups = call["self"]
    found = [operand.max() for operand in operands(call, ".max()") if not operand.meta.is_column()]
    found += [operand.min() for operand in operands(call, ".min()") if not operand.meta.is_column()]
    found = [item for item in found if re.search(r"\.(reverse|sort|sort_by|gather|shift|shuffle)\(", str(item))]
    if not found or (not hasattr(groups, "df") and is_inner_call("agg")):
        return False
    if not hasattr(groups, "df"):
        return None
    if not any(any(column.flags.values()) for column in groups.df.get_columns()):
        return False
    if not can_be_tried(groups, found):
        return None
    unmarked = pl.DataFrame([pl.Series(item.name, item.to_list(), item.dtype) for item in groups.df.get_columns()])
    return any(not tried(groups, groups.df, item).equals(tried(groups, unmarked, item)) for item in found)


def harmless():
    frame = pl.DataFrame({"key": [1, 1, 1], "level": [7, 4, 9]})
    expect_equal(frame.group_by("key").agg(pl.col("level").reverse().max())["level"].to_list(), [9])
    expect_equal(frame.sort("level").group_by("key").agg(pl.col("level").max())["level"].to_list(), [9])
