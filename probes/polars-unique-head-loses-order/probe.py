"""Sort lazily, drop duplicates in order, keep the first rows and sort those again."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "DataFrame.group_by")  # It marks polars 0.19; older releases cannot run this query.
    frame = pl.DataFrame({"n": list(range(40))}).lazy()
    top = frame.sort("n", descending=True).unique(maintain_order=True).head(5).sort("n")
    expect_equal(top.collect()["n"].to_list(), [35, 36, 37, 38, 39])
