"""Smooth a straight line whose x values are nanometres, given in metres."""

import numpy as np
from envcheck_probe import expect_close
from statsmodels.nonparametric.smoothers_lowess import lowess


def probe():
    # type: () -> None
    steps = np.arange(20.0)
    fitted = lowess(steps, steps * 1e-9, it=0)[:, 1]
    expect_close([fitted[0], fitted[-1]], [0.0, 19.0], absolute=1e-4)
