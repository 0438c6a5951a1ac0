"""Fill forward in a filtered column whose first chunk has become empty."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    parts = [pl.Series([1]), pl.Series([None, 8])]
    levels = pl.concat(parts, rechunk=False).filter(pl.Series([False, True, True]))
    expect_equal(levels.fill_null(strategy="forward").to_list(), [None, 8])
