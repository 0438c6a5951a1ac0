"""Count values into equal bins whose width is not exact in floating point."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "Expr.replace_strict")  # It marks polars 1.0, whose names are used below.
    for top in range(1, 30):
        counts = pl.Series([0.1, 0.5, float(top)]).hist(bin_count=3)["count"]
        expect_equal(counts.sum(), 3, "values counted")
