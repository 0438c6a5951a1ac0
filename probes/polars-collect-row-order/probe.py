"""Unpivot two long columns lazily, and see whether the first comes out whole before the second."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    rows = 200000
    values = pl.arange(0, rows, eager=True)
    query = pl.DataFrame({"a": values, "b": values}).lazy()
    melted = (query.unpivot() if hasattr(query, "unpivot") else query.melt()).collect()
    expect_equal((melted["variable"].head(rows) == "a").sum(), rows, "rows of the first column")
