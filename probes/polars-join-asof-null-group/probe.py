"""Join by a group whose number is 0, to rows whose group is missing."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "Series.cum_max")  # Releases that lack it cannot run this join.
    left = pl.DataFrame({"tick": [5], "site": [0]}).sort("tick")
    right = pl.DataFrame({"tick": [1, 2], "site": [0, None], "level": [10, 99]}).sort("tick")
    expect_equal(left.join_asof(right, on="tick", by="site")["level"].to_list(), [10])
