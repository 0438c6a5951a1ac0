"""Take the two largest and the two smallest values of a sorted Series."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "Series.bottom_k")
    for descending in (False, True):
        scores = pl.Series([30, 10, 40, 20]).sort(descending=descending)
        expect_equal([sorted(scores.top_k(2)), sorted(scores.bottom_k(2))], [[30, 40], [10, 20]])
