"""Turn a parsed date into seconds since 1970 by way of its integer."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    times = pd.to_datetime(["1970-01-02 00:00:00"])
    expect_equal(int(times.astype("int64")[0]) / 1e9, 86400.0, "seconds")
