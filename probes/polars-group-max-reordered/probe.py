"""Take the largest value of a group after the sorted column is put in another order."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "DataFrame.group_by")
    frame = pl.DataFrame({"key": [1, 1, 1], "level": [4, 7, 9]}).sort("level")
    expect_equal(frame.group_by("key").agg(pl.col("level").reverse().max())["level"].to_list(), [9])
