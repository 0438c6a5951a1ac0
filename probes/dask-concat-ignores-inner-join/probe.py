"""Put a column beside a filtered column of the same frame."""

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
    frame = dd.from_pandas(pd.DataFrame({"a": [1, 2, 3, 4], "b": [5, 6, 7, 8]}), npartitions=2)
    both = dd.concat([frame[["a"]], frame[frame["a"] > 2][["b"]]], axis=1, join="inner")
    expect_equal(len(both.compute(scheduler="sync")), 2, "rows")
