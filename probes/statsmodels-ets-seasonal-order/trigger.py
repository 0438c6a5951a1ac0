"""Hurt when known seasonal values do not read the same backwards."""

import numpy as np
from envcheck_probe import expect_close
from statsmodels.tsa import api as tsa


def hurt(call):
    method = call["initialization_method"].lower()
    if not call["self"].has_seasonal or method == "estimated":
        return False
    if method != "known":
        return None  # The heuristic's values are not among the arguments.
    seasons = np.ravel(call["initial_seasonal"])
    return not np.array_equal(seasons, seasons[::-1])


def harmless():
    seasons = [1.0, -1.0, -1.0, 1.0]
    known = {"initialization_method": "known", "initial_level": 10.0, "initial_seasonal": seasons}
    model = tsa.ETSModel(10 + np.tile(seasons, 4), seasonal="add", seasonal_periods=4, **known)
    expect_close(model.smooth([0.1, 0.1]).fittedvalues[:4], [11.0, 9.0, 9.0, 11.0])
