"""Count the first two rows of a CSV file that has three."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "len")
    with open("count-head.csv", "w") as file:
        file.write("age\n10\n20\n30\n")
    expect_equal(pl.scan_csv("count-head.csv").head(2).select(pl.len()).collect().item(), 2, "rows")
