"""Unite three days with eight days around them, without sorting."""

import pandas as pd
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    inner, outer = pd.date_range("2020-01-03", periods=3), pd.date_range("2020-01-01", periods=8)
    try:
        both = inner.union(outer, sort=False)
    except TypeError:
        skip("this version always sorts a union")
    expect_equal(len(both), 8, "days")
