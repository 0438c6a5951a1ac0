"""Cross-join a frame with a one-row summary, and keep only its own column."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    summary = pl.DataFrame({"price": [3, 4, 5]}).lazy().select(pl.col("price").mean())
    joined = pl.DataFrame({"id": [1, 2]}).lazy().join(summary, how="cross")
    expect_equal(sorted(joined.select("id").collect()["id"].to_list()), [1, 2])
