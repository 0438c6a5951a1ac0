"""Merge two frames whose keys are not sorted."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    left = pd.DataFrame({"site": [3, 1, 3], "mass": [1.0, 2.0, 3.0]})
    right = pd.DataFrame({"site": [2, 1, 3], "depth": [4.0, 5.0, 6.0]})
    expect_equal(left.merge(right, on="site", how="outer")["site"].tolist(), [3, 3, 1, 2])
    expect_equal(left.merge(right, on="site")["site"].tolist(), [3, 3, 1])
