"""Look two rows ahead in many partitions of three rows."""

import duckdb
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    db = duckdb.connect()
    query = """
        SELECT count(ahead) FROM (
            SELECT lead(step, 2) OVER (PARTITION BY site ORDER BY step) AS ahead
            FROM range(50) sites(site), range(3) steps(step)
        ) looked
    """
    expect_equal(db.execute(query).fetchall(), [[50]], "rows with a value")
