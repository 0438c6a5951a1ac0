"""Fit exponential smoothing from a known initial level."""

import numpy as np
from envcheck_probe import expect_close, require, skip
from statsmodels.tsa import api as tsa


def probe():
    # type: () -> None
    model = require(tsa, "ExponentialSmoothing")
    series = 10 + np.sin(np.arange(20.0))
    try:
        model = model(series, initialization_method="known", initial_level=3.0)
    except TypeError:
        skip("this version takes no initial level in the model")
    expect_close(model.fit().params["initial_level"], 3.0)
