"""Apply a fitted distributed-lag model to its own data again."""

import numpy as np
from envcheck_probe import expect_close, require
from statsmodels.tsa import api as tsa


def probe():
    # type: () -> None
    model = require(tsa, "ARDL")
    drive = np.array([[float(step * step % 7)] for step in range(30)])
    series = np.concatenate([[0.0], 2 * drive[:-1, 0]])
    result = model(series, 1, drive, {0: [1]}).fit()
    # The series is exactly twice the drive of one step earlier.
    expect_close(require(result, "apply")(series, exog=drive).fittedvalues[-3:], [8.0, 2.0, 0.0], absolute=1e-6)
