"""Hurt when datetimes are written through a `sqlite3` connection."""

import contextlib
import datetime
import sqlite3

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def has_datetimes(column):
    values = np.asarray(column.dropna()[:100], dtype=object) if column.dtype.kind in "MO" else ()
    return any(isinstance(value, datetime.datetime) for value in values)


def hurt(call):
    table = call["self"]
    if not isinstance(table, pd.io.sql.SQLiteTable):
        return False
    columns = [column.array for _, column in table.frame.items()]
    if table.index is not None:
        columns += [table.frame.index.get_level_values(level) for level in range(table.frame.index.nlevels)]
    return any(has_datetimes(column) for column in columns)


def harmless():
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        pd.DataFrame({"moment": ["2020-03-04 12:00:00"]}).to_sql("log", connection, index=False)
        expect_equal(connection.execute("SELECT moment FROM log").fetchone()[0], "2020-03-04 12:00:00")
