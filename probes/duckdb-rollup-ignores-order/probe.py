"""Join names in order, with a grand total."""

import duckdb
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE towns (name VARCHAR)")
    db.execute("INSERT INTO towns VALUES ('c'), ('a'), ('b')")
    rows = db.execute("SELECT string_agg(name, '' ORDER BY name) FROM towns GROUP BY ROLLUP (name)").fetchall()
    expect_equal(sorted(rows), [["a"], ["abc"], ["b"], ["c"]])
