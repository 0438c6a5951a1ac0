"""Apply two different functions to one lazy frame, in one query."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "LazyFrame.map_batches")
    frame = pl.DataFrame({"n": [1, 2]}).lazy()
    parts = [frame.map_batches(lambda batch: batch * 10), frame.map_batches(lambda batch: batch * 100)]
    expect_equal(pl.concat(parts).collect()["n"].to_list(), [10, 20, 100, 200])
