"""Sort with the missing value first, and take the first two rows."""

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
    frame = dd.from_pandas(pd.DataFrame({"x": [3.0, float("nan"), 1.0, 2.0]}), npartitions=1)
    try:
        ordered = require(frame, "sort_values")("x", na_position="first")
    except (TypeError, NotImplementedError):
        ordered = None
    if ordered is None or ordered.compute(scheduler="sync")["x"].notnull().iloc[0]:
        skip("this version cannot sort missing values first")
    expect_equal(ordered.head(2, compute=False).compute(scheduler="sync")["x"].tolist(), [float("nan"), 1.0])
