"""Correct unsorted p-values in two stages, and see which one stays the largest."""

import numpy as np
from envcheck_probe import expect_equal
from statsmodels.stats import multitest


def probe():
    # type: () -> None
    corrected = multitest.fdrcorrection_twostage(np.array([0.9, 0.2, 0.4]))[1]
    expect_equal(int(np.argmax(corrected)), 0, "as the place of the largest p-value")
