"""Count the rows of a CSV file whose header follows two lines of other text."""

import polars as pl
from envcheck_probe import expect_equal, require, skip


def probe():
    # type: () -> None
    require(pl, "len")
    with open("count-skip.csv", "w") as file:
        file.write("survey\nof 2020\nage\n10\n20\n")
    try:
        people = pl.scan_csv("count-skip.csv", skip_lines=2)
    except TypeError:
        skip("this version has no skip_lines")
    expect_equal(people.select(pl.len()).collect().item(), 2, "rows")
