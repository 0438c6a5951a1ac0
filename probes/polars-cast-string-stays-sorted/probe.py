"""Turn sorted integers into strings, and take the largest string."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    codes = pl.Series([100, 9, 20]).sort().cast(pl.Utf8)
    expect_equal(codes.sort().to_list(), ["100", "20", "9"])
