"""Cut the first letter off sorted strings, and sort what is left."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    codes = pl.Series(["A9", "B1", "C5"]).sort().str.slice(1)
    expect_equal(codes.sort().to_list(), ["1", "5", "9"])
