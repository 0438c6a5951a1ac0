"""Hurt whenever the residuals of a UECM are computed. Autoregressions and ARDL models share the property."""

import numpy as np
from envcheck_probe import expect_close
from statsmodels.tsa import api as tsa


def hurt(call):
    return isinstance(call["self"].model, tsa.UECM)


def harmless():
    drive = np.array([[float(step * step % 7)] for step in range(30)])
    expect_close(abs(tsa.ARDL(2 * drive[:, 0], 1, drive, 0).fit().resid).max(), 0.0, absolute=1e-6)
