"""Test one zero difference and seven positive ones."""

import math

from envcheck_probe import expect_close
from scipy import stats


def probe():
    # type: () -> None
    p_value = stats.wilcoxon([0, 1, 2, 3, 4, 5, 6, 7])[1]
    z = 14 / math.sqrt(7 * 8 * 15 / 24.0)
    expect_close(float(p_value), math.erfc(z / math.sqrt(2.0)))
