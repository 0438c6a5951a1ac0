"""Hurt when the weights are an array or a series whose sum is not 1 already."""

import numpy as np
from envcheck_probe import expect_equal
from statsmodels.nonparametric.kde import KDEUnivariate


def hurt(call):
    weights = call["weights"]
    if weights is None or call["fft"]:
        return False
    if not hasattr(weights, "sum"):
        return None
    return bool(abs(weights.sum() - 1) > 1e-9)


def harmless():
    weights = np.array([0.125, 0.125, 0.25, 0.5])
    KDEUnivariate(np.array([0.0, 1.0, 2.0, 4.0])).fit(weights=weights, fft=False, bw=1.0)
    expect_equal(weights, [0.125, 0.125, 0.25, 0.5])
