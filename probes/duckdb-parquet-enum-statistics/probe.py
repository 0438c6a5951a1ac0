"""Write an enum column to Parquet, and ask the file for its smallest value."""

import duckdb
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("CREATE TYPE size AS ENUM ('large', 'medium', 'small')")
    db.execute("COPY (SELECT 'small'::size AS fit FROM range(10)) TO 'enum.parquet' (FORMAT PARQUET)")
    expect_equal(db.execute("SELECT min(fit) FROM parquet_scan('enum.parquet')").fetchall(), [["small"]])
