"""Join a time to the latest reading, whose value is null."""

import duckdb
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE readings (tick INT, level INT)")
    db.execute("INSERT INTO readings VALUES (1, 70), (2, NULL)")
    query = "SELECT level FROM (VALUES (3)) asked(tick) ASOF LEFT JOIN readings ON asked.tick >= readings.tick"
    try:
        rows = db.execute(query)
    except Exception as error:
        if "Parser Error" not in str(error):
            raise
        skip("this version has no ASOF JOIN")
    expect_equal(rows.fetchall(), [[None]])
