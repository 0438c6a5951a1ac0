"""Count the rows of a CSV file that pass a filter."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "len")
    with open("count-filter.csv", "w") as file:
        file.write("age\n10\n20\n30\n")
    adults = pl.scan_csv("count-filter.csv").filter(pl.col("age") > 18)
    expect_equal(adults.select(pl.len()).collect().item(), 2, "rows")
