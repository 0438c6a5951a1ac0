"""Run an expression on each list of a column that was put together from a slice."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "DataFrame.group_by")  # It marks polars 0.19; older releases cannot run this query.
    frame = pl.DataFrame({"items": [[1, 2], [30, 40]]})
    both = pl.concat([frame, frame.slice(1)], rechunk=False)
    found = both.select(pl.col("items").list.eval(pl.element().reverse()))
    expect_equal(found["items"].to_list(), [[2, 1], [40, 30], [40, 30]])
