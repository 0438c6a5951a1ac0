"""Sum a group in which ordinary numbers follow an infinity."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "DataFrame.group_by")
    frame = pl.DataFrame({"key": [1] * 5, "ratio": [1.0, None, float("inf"), 2.0, 3.0]})
    expect_equal(frame.group_by("key").agg(pl.col("ratio").sum())["ratio"].to_list(), [float("inf")])
