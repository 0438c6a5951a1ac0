"""Cast a column of text to integers, then select the rows that equal 1."""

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
    frame = dd.from_pandas(pd.DataFrame({"code": ["1", "2", "1"]}), npartitions=1).astype({"code": "int64"})
    expect_equal(len(frame[frame["code"] == 1].compute(scheduler="sync")), 2, "rows")
