"""Count the autocorrelations of a hundred values."""

import numpy as np
from envcheck_probe import expect_equal
from statsmodels.tsa.stattools import acf


def probe():
    # type: () -> None
    expect_equal(len(acf(np.sin(np.arange(100.0)))) - 1, 40, "lags")
