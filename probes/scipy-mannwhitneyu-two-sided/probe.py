"""Test two samples of five that do not overlap."""

import math

from envcheck_probe import expect_close
from scipy import stats


def probe():
    # type: () -> None
    p_value = stats.mannwhitneyu([1, 2, 3, 4, 5], [6, 7, 8, 9, 10])[1]
    z = (12.5 - 0.5) / math.sqrt(5 * 5 * 11 / 12.0)
    expect_close(float(p_value), math.erfc(z / math.sqrt(2.0)) / 2)
