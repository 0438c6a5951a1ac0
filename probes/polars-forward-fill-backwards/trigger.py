"""Hurt when a column starts with an empty chunk and then a null, and filling it differs from filling one chunk."""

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


def is_filled_wrongly(column, limit):
    if column.n_chunks() == 1 or not column.null_count() or column.chunk_lengths()[0]:
        return False
    found, expected = [item.fill_null(strategy="forward", limit=limit) for item in (column, column.rechunk())]
    return not found.equals(expected)


def hurt(call):
    data = call["self"]
    if call.get("strategy", "forward") != "forward":
        return False
    if isinstance(data, pl.Expr):
        return False if is_inner_call("fill_null") else None
    columns = data.get_columns() if isinstance(data, pl.DataFrame) else [data]
    return any(is_filled_wrongly(column, call["limit"]) for column in columns)


def harmless():
    levels = pl.concat([pl.Series([None], dtype=pl.Int64), pl.Series([8, None])], rechunk=False)
    expect_equal(levels.fill_null(strategy="forward").to_list(), [None, 8, 8])
