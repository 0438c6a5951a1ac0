"""Hurt when the optimiser is free to move an initial value that was given as known."""

import numpy as np
from envcheck_probe import expect_close
from statsmodels.tsa import api as tsa


def hurt(call):
    model, data = call["self"], call["data"]
    if model._initialization_method != "known":
        return False
    return data.level is None or (model.has_trend and data.trend is None) or model.has_seasonal


def harmless():
    model = tsa.ExponentialSmoothing(10 + np.sin(np.arange(20.0)), initialization_method="known", initial_level=3.0)
    expect_close(model.fit(smoothing_level=0.5, optimized=False).params["initial_level"], 3.0)
    model = tsa.ExponentialSmoothing(10 + np.sin(np.arange(20.0)), initialization_method="estimated")
    with model.fix_params({"initial_level": 3.0}):
        expect_close(model.fit().params["initial_level"], 3.0)
