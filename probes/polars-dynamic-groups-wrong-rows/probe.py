"""Iterate over windows that are also grouped by a key whose rows are interleaved."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "Expr.replace_strict")  # It marks polars 1.0, whose names are used below.
    frame = pl.DataFrame({"tick": [0, 1, 2, 3], "site": ["a", "b", "a", "b"]})
    windows = frame.group_by_dynamic("tick", every="10i", group_by="site")
    expect_equal(sorted([key[0], rows["tick"].to_list()] for key, rows in windows), [["a", [0, 2]], ["b", [1, 3]]])
