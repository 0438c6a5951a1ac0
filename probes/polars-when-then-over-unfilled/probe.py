"""Fill gaps forward within each group, under a condition that always holds."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    frame = pl.DataFrame({"site": [1, 1, 1], "level": [4.0, None, None], "open": [True, True, True]})
    filled = pl.when(pl.col("open")).then(pl.col("level").forward_fill()).otherwise(None).over("site")
    expect_equal(frame.select(filled.alias("filled"))["filled"].to_list(), [4.0, 4.0, 4.0])
