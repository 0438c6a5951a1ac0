"""Number the rows of a Parquet file, and take a slice that starts after its first row group."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "LazyFrame.with_row_index")
    pl.DataFrame({"n": list(range(12))}).write_parquet("row-index.parquet", row_group_size=4)
    rows = pl.scan_parquet("row-index.parquet").with_row_index().slice(6, 4).collect()
    expect_equal(rows["index"].to_list(), [6, 7, 8, 9])
