"""Select up to a bound through an index on a column with repeated values."""

import duckdb
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TABLE visits (tick INT)")
    db.execute("CREATE INDEX by_tick ON visits (tick)")
    db.execute("INSERT INTO visits VALUES (9), (2), (9)")
    expect_equal(sorted(db.execute("SELECT tick FROM visits WHERE tick <= 5").fetchall()), [[2]])
