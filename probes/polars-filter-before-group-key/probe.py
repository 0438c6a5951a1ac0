"""Group by a rounded key that keeps its column's name, then filter on that key."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "DataFrame.group_by")
    people = pl.DataFrame({"age": [20, 25, 29, 31], "n": [1, 1, 1, 1]}).lazy()
    decades = people.group_by(pl.col("age") // 10 * 10).agg(pl.col("n").sum())
    expect_equal(decades.filter(pl.col("age") == 20).collect()["n"].to_list(), [3])
