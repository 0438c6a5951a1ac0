"""Join each day to the day before it."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "LazyFrame.join_where")
    today = pl.DataFrame({"day": [10, 11]}).lazy()
    before = pl.DataFrame({"day": [10]}).lazy()
    pairs = today.join_where(before, pl.col("day") == pl.col("day_right") + 1).collect()
    expect_equal(pairs["day"].to_list(), [11])
