"""Filter a Parquet file for rows that follow a long run of null structs."""

import duckdb
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    db = duckdb.connect()
    db.execute("""
        COPY (SELECT range AS id, CASE WHEN range >= 4096 THEN {'x': range, 'y': 1} END AS point FROM range(8192))
        TO 'struct.parquet' (FORMAT PARQUET)
    """)
    rows = db.execute("SELECT point IS NULL FROM parquet_scan('struct.parquet') WHERE id = 4096")
    expect_equal(rows.fetchall(), [[False]])
