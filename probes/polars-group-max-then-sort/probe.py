"""Rank groups by their largest score, where the frame was sorted by score and one score is missing."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "DataFrame.group_by")
    frame = pl.DataFrame({"team": ["x", "y", "y", "y"], "score": [50, None, 90, 10]}).sort("score")
    best = frame.group_by("team", maintain_order=True).agg(pl.col("score").max())
    expect_equal(best.sort("score")["score"].to_list(), [50, 90])
    expect_equal(best.sort("score", descending=True)["score"].to_list(), [90, 50])
