"""Ask the Theta model for multiplicative seasons, and read which kind it used."""

import importlib

import numpy as np
from envcheck_probe import expect_equal, require
from statsmodels.tsa import api as tsa


def probe():
    # type: () -> None
    require(tsa, "STLForecast")  # It arrived in the same release as the Theta model.
    theta = importlib.import_module("statsmodels.tsa.forecasting.theta")
    series = np.tile([1.0, 2.0, 3.0, 2.0], 8) * np.linspace(10, 20, 32)
    model = theta.ThetaModel(series, period=4, use_test=False, method="mul")
    model.fit()
    expect_equal(model.method, "mul")
