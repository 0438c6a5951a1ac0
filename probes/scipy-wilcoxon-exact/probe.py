"""Test ten differences that are all positive."""

import math

from envcheck_probe import expect_close
from scipy import stats


def probe():
    # type: () -> None
    p_value = stats.wilcoxon([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])[1]
    z = 27.5 / math.sqrt(10 * 11 * 21 / 24.0)
    expect_close(float(p_value), math.erfc(z / math.sqrt(2.0)))
