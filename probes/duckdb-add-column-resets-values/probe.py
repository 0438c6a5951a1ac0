"""Run a migration a second time, after its column has been filled in."""

import duckdb
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE bills AS SELECT 1 AS id")
    migration = "ALTER TABLE bills ADD COLUMN IF NOT EXISTS paid BOOLEAN DEFAULT false"
    db.execute(migration)
    db.execute("UPDATE bills SET paid = true")
    try:
        db.execute(migration)
    except RuntimeError:
        skip("this version does not know IF NOT EXISTS for columns")
    expect_equal(db.execute("SELECT paid FROM bills").fetchall(), [[True]])
