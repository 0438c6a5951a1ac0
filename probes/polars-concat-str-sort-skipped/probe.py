"""Sort numbers lazily, turn them into text, and sort the text."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    codes = pl.DataFrame({"code": [100, 9, 20]}).lazy().sort("code").select(pl.concat_str(["code"]))
    expect_equal(codes.sort("code").collect()["code"].to_list(), ["100", "20", "9"])
