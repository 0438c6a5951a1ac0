"""Filter a frame, then filter it again on a running total."""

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
    frame = dd.from_pandas(pd.DataFrame({"n": [1, 2, 3, 4, 5, 6]}), npartitions=2)
    large = frame[frame["n"] > 2]
    late = large[large["n"].cumsum() > 7]
    expect_equal(late.compute(scheduler="sync")["n"].tolist(), [5, 6])
