"""Hurt when a season is taken out of the data, and the method is multiplicative at that moment."""

import numpy as np
from envcheck_probe import expect_equal
from statsmodels.tsa.forecasting.theta import ThetaModel


def hurt(call):
    # A first fit turns "auto" into "mul", so a second fit of the same model is hurt too.
    return bool(call["self"]._has_seasonality) and call["self"]._method in ("mul", "multiplicative")


def harmless():
    series = np.tile([1.0, 2.0, 3.0, 2.0], 8) * np.linspace(10, 20, 32)
    for method, used in (("auto", "mul"), ("add", "add")):
        model = ThetaModel(series, period=4, use_test=False, method=method)
        model.fit()
        expect_equal(model.method, used)
