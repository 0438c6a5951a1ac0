"""Look up a few strings in a Parquet file of 200 rows."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    wanted = ["id100", "id3", "id33", "id64", "id7"]
    pl.DataFrame({"id": ["id%d" % row for row in range(200)], "n": list(range(200))}).write_parquet("is-in.parquet")
    found = pl.scan_parquet("is-in.parquet").filter(pl.col("id").is_in(wanted)).collect()
    expect_equal(sorted(found["id"].to_list()), wanted)
