"""Format a column that holds a null."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    labels = pl.DataFrame({"room": ["7", None]}).select(pl.format("room {}", pl.col("room")))
    expect_equal(labels.to_series().to_list(), ["room 7", None])
