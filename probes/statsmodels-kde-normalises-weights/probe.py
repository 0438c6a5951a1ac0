"""Fit a weighted density, and look at the caller's weights afterwards."""

import numpy as np
from envcheck_probe import expect_equal
from statsmodels.nonparametric.kde import KDEUnivariate


def probe():
    # type: () -> None
    weights = np.array([1.0, 2.0, 3.0, 4.0])
    KDEUnivariate(np.array([0.0, 1.0, 2.0, 4.0])).fit(weights=weights, fft=False, bw=1.0)
    expect_equal(weights, [1.0, 2.0, 3.0, 4.0])
