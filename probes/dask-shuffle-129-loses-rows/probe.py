"""Shuffle a thousand keys into 129 partitions, and count them."""

import pandas as pd
from envcheck_probe import expect_equal, require, skip

try:
    import dask.dataframe as dd
except (ImportError, TypeError, ValueError):  # Which one depends on the release.
    dd = None


def probe():
    # type: () -> None
    if dd is None:
        skip("dask.dataframe cannot be imported")
    frame = dd.from_pandas(pd.DataFrame({"key": range(1000)}), npartitions=1)
    require(frame, "shuffle")
    expect_equal(len(frame.shuffle("key", npartitions=129).compute(scheduler="sync")), 1000, "rows")
