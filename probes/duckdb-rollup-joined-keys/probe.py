"""Roll up by two columns that a join has made equal."""

import duckdb
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE sales AS SELECT 7 AS shop")
    db.execute("CREATE TABLE shops AS SELECT 7 AS id")
    rows = db.execute("SELECT shop, id FROM sales JOIN shops ON shop = id GROUP BY ROLLUP (shop, id)").fetchall()
    expect_equal(sorted(map(str, rows)), ["(7, 7)", "(7, None)", "(None, None)"])
