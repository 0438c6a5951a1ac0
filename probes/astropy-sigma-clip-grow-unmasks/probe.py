"""Take clipped statistics of masked data while growing the clipped areas."""

import numpy as np
from astropy import stats
from envcheck_probe import expect_close, skip


def probe():
    # type: () -> None
    data = np.ma.array([1.0, 1.0, 1.0, 9.0, 9.0], mask=[0, 0, 0, 1, 1])
    try:
        mean = stats.sigma_clipped_stats(data, grow=1)[0]
    except TypeError:
        skip("this version has no grow")
    expect_close(mean, 1.0)
