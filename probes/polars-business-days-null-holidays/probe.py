"""Count the working days of a week with a holiday, in a column whose first row has no end."""

import datetime

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl.col("start").dt, "add_business_days")  # It came with the `holidays` argument.
    monday, wednesday, saturday = [datetime.date(2024, 12, day) for day in (23, 25, 28)]
    frame = pl.DataFrame({"start": [monday, monday], "end": [None, saturday]})
    days = frame.select(pl.business_day_count("start", "end", holidays=[wednesday]))
    expect_equal(days.to_series().to_list(), [None, 4])
