"""Count values in groups whose keys come in falling order."""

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
    frame = pd.DataFrame({"key": [9, 9, 9, 5, 5, 5], "value": [1, 1, 2, 3, 3, 3]})
    groups = dd.from_pandas(frame, npartitions=2).groupby("key")["value"]
    counts = require(groups, "value_counts")().compute(scheduler="sync")
    found = sorted([int(key), int(value), int(count)] for (key, value), count in counts.items())
    expect_equal(found, [[5, 3, 3], [9, 1, 2], [9, 2, 1]])
