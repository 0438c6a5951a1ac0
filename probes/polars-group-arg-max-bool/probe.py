"""Find the first true flag of a group."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "DataFrame.group_by")
    frame = pl.DataFrame({"key": [1, 1, 1], "alarm": [False, True, False]})
    expect_equal(frame.group_by("key").agg(pl.col("alarm").arg_max())["alarm"].to_list(), [1])
