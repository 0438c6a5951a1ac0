"""Filter one lazy frame by two long lists that differ only in their last member."""

import polars as pl
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    frame = pl.DataFrame({"id": [5000, 6000]}).lazy()
    shared = list(range(2000))
    parts = [frame.filter(pl.col("id").is_in(shared + [last])) for last in (5000, 6000)]
    expect_equal(pl.concat(parts).collect()["id"].to_list(), [5000, 6000])
