"""Take the first rows of a full join in which every key has a partner."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "Expr.replace_strict")  # It marks polars 1.0, whose names are used below.
    left = pl.DataFrame({"id": [1, 2, 3, 4, 5, 6]}).lazy()
    right = pl.DataFrame({"id": [6, 5, 4, 3, 2, 1]}).lazy()
    first = left.join(right, on="id", how="full").head(3).collect()
    expect_equal(sum(first.null_count().row(0)), 0, "nulls")
