"""Count a column that has a null."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    frame = pl.DataFrame({"mass": [1.0, None, 3.0]})
    expect_equal(frame.select(pl.col("mass").count())["mass"][0], 3)
