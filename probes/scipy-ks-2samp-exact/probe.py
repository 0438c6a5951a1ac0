"""Test two samples of eight whose distributions differ by a half."""

import math

from envcheck_probe import expect_close
from scipy import stats


def probe():
    # type: () -> None
    p_value = stats.ks_2samp([1, 2, 3, 4, 5, 6, 7, 8], [4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5])[1]
    scaled = (2 + 0.12 + 0.11 / 2) * 0.5
    expected = 2 * sum((-1) ** (k - 1) * math.exp(-2 * (k * scaled) ** 2) for k in range(1, 20))
    expect_close(float(p_value), expected, rel=1e-6)
