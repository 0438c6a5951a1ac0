"""Hurt when a result with rows has two columns of one name."""

import contextlib
import sqlite3

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    names = list(call["columns"])
    return len(call["data"]) > 0 and len(set(names)) < len(names)


def harmless():
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        expect_equal(pd.read_sql_query("SELECT 1 AS id, 2 AS other", connection).values, [[1, 2]])
