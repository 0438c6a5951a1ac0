"""Left-join a row to a table of readings that is empty."""

import duckdb
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE readings (tick INT, level INT)")
    query = """
        SELECT asked.tick, level FROM (SELECT 3 AS tick) asked
        ASOF LEFT JOIN (SELECT * FROM readings WHERE 1 = 0) known ON asked.tick >= known.tick
    """
    try:
        rows = db.execute(query)
    except Exception as error:
        if "Parser Error" not in str(error):
            raise
        skip("this version has no ASOF JOIN")
    expect_equal(rows.fetchall(), [[3, None]])
