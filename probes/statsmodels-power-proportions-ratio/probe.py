"""Compute the power of comparing two proportions when one group is three times as large."""

import math

from envcheck_probe import expect_close, require
from statsmodels.stats import proportion


def probe():
    # type: () -> None
    power = require(proportion, "power_proportions_2indep")
    found = power(0.2, 0.4, 50, ratio=3, alternative="larger", return_results=False)
    # The pooled proportion is 0.45, and 1.6448536 is the normal quantile of 0.95.
    null, actual = math.sqrt(0.45 * 0.55 * (1 / 50.0 + 1 / 150.0)), math.sqrt(0.24 * (1 / 50.0 + 1 / 150.0))
    expect_close(found, 0.5 * math.erfc((1.6448536 * null - 0.2) / actual / math.sqrt(2)), rel=1e-5)
