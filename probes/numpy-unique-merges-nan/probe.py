"""Count the distinct values of an array with three NaNs."""

import numpy as np
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    expect_equal(len(np.unique([1.0, np.nan, np.nan, np.nan])), 4, "values")
