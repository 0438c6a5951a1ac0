"""Look values up in a series of two partitions."""

import pandas as pd
from envcheck_probe import expect_equal, skip

try:
    import dask.dataframe as dd
except (ImportError, TypeError, ValueError):  # Which one depends on the release.
    dd = None


def probe():
    # type: () -> None
    if dd is None:
        skip("dask.dataframe cannot be imported")
    codes = dd.from_pandas(pd.Series([3, 2, 1, 0]), npartitions=2)
    table = dd.from_pandas(pd.Series([10, 11, 12, 13]), npartitions=2)
    try:
        mapped = codes.map(table)
    except TypeError:
        skip("this version cannot map through a dask series")
    expect_equal(mapped.compute(scheduler="sync").sort_index().tolist(), [13, 12, 11, 10])
