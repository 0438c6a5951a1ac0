"""Pivot on a column in which one label is missing."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "Expr.replace_strict")  # It marks polars 1.0, whose names are used below.
    frame = pl.DataFrame({"shop": [1, 1], "kind": ["tea", None], "sold": [5, 7]})
    wide = frame.pivot(on="kind", index="shop", values="sold", aggregate_function="sum")
    expect_equal(wide["null"].to_list(), [7])
