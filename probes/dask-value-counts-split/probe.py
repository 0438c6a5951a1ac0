"""Count the values of a series that has no name."""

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
    frame = pd.DataFrame({"a": range(10), "b": [-1, -1, -1, 3, -1, 5, -1, 7, -1, 9]})
    frame = dd.from_pandas(frame, npartitions=2)
    counts = (frame["a"] == frame["b"]).value_counts().compute(scheduler="sync")
    expect_equal(sorted(counts.tolist()), [4, 6])
