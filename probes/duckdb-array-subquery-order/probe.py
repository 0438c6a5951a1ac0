"""Collect a subquery into an array, in the order of an expression."""

import duckdb
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    db = duckdb.connect()
    try:
        rows = db.execute("SELECT ARRAY(SELECT n FROM (VALUES (1), (2), (3)) numbers(n) ORDER BY 10 - n)")
    except Exception as error:
        if "Parser Error" not in str(error):
            raise
        skip("this version has no ARRAY subqueries")
    expect_equal(rows.fetchall(), [[[3, 2, 1]]])
