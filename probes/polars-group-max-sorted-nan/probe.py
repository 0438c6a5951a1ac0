"""Take the largest value of a group in a sorted column that holds a NaN."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "DataFrame.group_by")
    frame = pl.DataFrame({"key": [1, 1, 1], "level": [7.0, float("nan"), 4.0]}).sort("level")
    expect_equal(frame.group_by("key").agg(pl.col("level").max())["level"].to_list(), [7.0])
