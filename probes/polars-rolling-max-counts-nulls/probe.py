"""Take a rolling maximum over a gap: a window that holds the gap is incomplete, so it has no result."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    levels = pl.Series([5.0, 1.0, 2.0, 8.0, None, 3.0, 4.0, 6.0])
    expect_equal(levels.rolling_max(3).to_list(), [None, None, 5.0, 8.0, None, None, None, 6.0])
