"""Hurt when strings that are marked as sorted, and are not, are sorted or asked for an extreme.

The cast itself is harmless until then. A query can use its result out of sight, so a cast to text is never cleared.
"""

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
    if "dtype" in call:
        is_marked = isinstance(data, pl.Expr) or any(data.flags.values())
        return None if is_marked and call["dtype"] in (pl.String, str) else False
    if isinstance(data, pl.DataFrame):
        data = only_key(call)
    return data is not None and data.dtype == pl.String and is_falsely_marked(data, call)


def harmless():
    expect_equal(pl.Series([100, 9, 20]).cast(pl.Utf8).sort().to_list(), ["100", "20", "9"])
