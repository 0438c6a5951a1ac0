"""Ask in one lazy query for the number of values and the number of rows."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "len")  # Before it came, `count` could include nulls by design.
    level = pl.col("level")
    frame = pl.DataFrame({"level": [4, None, 7]}).lazy()
    counts = frame.select(values=level.count(), rows=level.len()).collect()
    expect_equal(counts.row(0), [2, 3])
