"""Give an ETS model the true initial seasons of a purely seasonal series."""

import numpy as np
from envcheck_probe import expect_close, require
from statsmodels.tsa import api as tsa


def probe():
    # type: () -> None
    seasons = [1.0, 2.0, -3.0, 0.0]
    model = require(tsa, "ETSModel")(
        10 + np.tile(seasons, 4),
        seasonal="add",
        seasonal_periods=4,
        initialization_method="known",
        initial_level=10.0,
        initial_seasonal=seasons,
    )
    expect_close(model.smooth([0.1, 0.1]).fittedvalues[:4], [11.0, 12.0, 7.0, 10.0])
