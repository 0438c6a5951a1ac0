"""Join two frames that each have a null key."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    left = pl.DataFrame({"site": [1, None], "mass": [1.0, 2.0]})
    right = pl.DataFrame({"site": [1, None], "depth": [3.0, 4.0]})
    expect_equal(left.join(right, on="site").height, 2, "rows")
