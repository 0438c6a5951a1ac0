"""Hurt when values that are marked as sorted, and are not, are sorted or asked for an extreme.

The aggregation is harmless until then. A query can use its result out of sight, so a grouped extreme is never cleared.
"""

import re
import sys

import polars as pl
from envcheck_probe import expect_equal

LARGE = 200000


def only_key(call):
    names = (list(call["by"]) if isinstance(call["by"], (list, tuple)) else [call["by"]]) + list(call["more_by"])
    name = names[0].meta.output_name() if isinstance(names[0], pl.Expr) and names[0].meta.is_column() else names[0]
    return call["self"][name] if len(names) == 1 and isinstance(name, str) else None


def is_falsely_marked(column, call):
    if not (column.flags["SORTED_ASC"] or column.flags["SORTED_DESC"]) or column.dtype.is_nested():
        return False
    values = column.drop_nulls()
    before, after = values.head(-1), values.tail(-1)
    if not (before > after if column.flags["SORTED_ASC"] else before < after).any():
        return False
    if len(column) > LARGE:
        return None
    unmarked = pl.Series(column.name, column.to_list(), column.dtype)
    if "descending" not in call:
        frame = sys._getframe()
        while frame.f_code.co_name not in ("min", "max"):
            frame = frame.f_back
        return getattr(column, frame.f_code.co_name)() != getattr(unmarked, frame.f_code.co_name)()
    pair = [column, unmarked] if "by" not in call else [column.to_frame(), unmarked.to_frame()]
    key = [column.name] if "by" in call else []
    found, expected = [item.sort(*key, descending=call["descending"], nulls_last=call["nulls_last"]) for item in pair]
    return not found.equals(expected)


def hurt(call):
    data = call["self"]
    if "aggs" in call:
        return None if any(re.search(r"\.(max|min)\(\)", str(item)) for item in expressions(call)) else False
    if isinstance(data, pl.DataFrame):
        data = only_key(call)
    return data is not None and is_falsely_marked(data, call)


def expressions(call):
    items = list(call["aggs"]) + [value for name, value in call.items() if name not in ("self", "aggs")]
    # An iterator cannot be read without using it up. The error counts as "cannot tell".
    if any(hasattr(item, "__next__") for item in items):
        raise TypeError("the aggregations are an iterator")
    items = [part for item in items for part in ([item] if isinstance(item, (str, pl.Expr)) else item)]
    return [item for item in items if isinstance(item, pl.Expr)]


def harmless():
    frame = pl.DataFrame({"team": ["x", "y", "y", "y"], "score": [50, None, 90, 10]}).sort("score")
    totals = frame.group_by("team", maintain_order=True).agg(pl.col("score").sum())
    expect_equal(totals.sort("score")["score"].to_list(), [50, 100])
