"""Take the first row of a lazy concatenation, and append another frame to it."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    first, second, third = [pl.DataFrame({"n": [start, start + 1]}).lazy() for start in (10, 20, 30)]
    joined = pl.concat([pl.concat([first, second]).head(1), pl.concat([third, second]).head(1)])
    expect_equal(joined.collect()["n"].to_list(), [10, 30])
