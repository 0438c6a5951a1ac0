"""Hurt when the model is an ARDL that does not use each regressor exactly once, without a lag. `append` calls this."""

import numpy as np
from envcheck_probe import expect_close
from statsmodels.tsa import api as tsa


def hurt(call):
    model = call["self"].model
    if not isinstance(model, tsa.ARDL):
        return False
    if isinstance(model, tsa.UECM):
        return True
    if model.fixed is not None and np.size(model.fixed):
        return None
    if model.exog is None:
        return False
    return [list(lags) for lags in model.dl_lags.values()] != [[0]] * model.exog.shape[1]


def harmless():
    drive = np.array([[float(step * step % 7)] for step in range(30)])
    series = 2 * drive[:, 0]
    for model in (tsa.ARDL(series, 1, drive, 0), tsa.AutoReg(series, 1, exog=drive)):
        expect_close(model.fit().apply(series, exog=drive).fittedvalues[-3:], [2.0, 0.0, 2.0], absolute=1e-6)
