"""Take the two largest rows of a frame that is sorted already."""

import polars as pl
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(pl, "DataFrame.bottom_k")
    for descending in (False, True):
        frame = pl.DataFrame({"score": [30, 10, 40, 20]}).sort("score", descending=descending)
        expect_equal(sorted(frame.top_k(2, by="score")["score"].to_list()), [30, 40])
