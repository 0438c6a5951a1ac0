"""Count the rows of a CSV file that does not end in a line break."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "len")
    with open("count-last.csv", "w") as file:
        file.write("age\n10\n20\n30")
    expect_equal(pl.scan_csv("count-last.csv").select(pl.len()).collect().item(), 3, "rows")
