"""Sort lazily by day, and keep the earliest row of each customer."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    orders = pl.DataFrame({"customer": [1, 1, 1], "day": [20, 5, 11]}).lazy()
    earliest = orders.sort("day").unique(subset="customer", keep="first").collect()
    expect_equal(earliest["day"].to_list(), [5])
