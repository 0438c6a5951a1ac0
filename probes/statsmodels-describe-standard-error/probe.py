"""Describe four numbers whose standard deviation is 2."""

import numpy as np
import statsmodels.stats.descriptivestats as descriptive
from envcheck_probe import expect_close, require


def probe():
    # type: () -> None
    require(descriptive, "Description")
    table = descriptive.describe(np.array([0.0, 0.0, 0.0, 4.0]))
    expect_close(float(table.loc["std_err"].iloc[0]), 1.0)
