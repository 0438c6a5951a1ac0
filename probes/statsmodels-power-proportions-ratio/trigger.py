"""Hurt whenever the groups differ in size."""

import math

import numpy as np
from envcheck_probe import expect_close
from statsmodels.stats import proportion


def hurt(call):
    return bool(np.any(np.asarray(call["ratio"]) != 1))


def harmless():
    found = proportion.power_proportions_2indep(0.2, 0.4, 50, ratio=1.0, alternative="larger", return_results=False)
    null, actual = math.sqrt(0.25 * 2 / 50), math.sqrt(0.24 * 2 / 50)
    expect_close(found, 0.5 * math.erfc((1.6448536 * null - 0.2) / actual / math.sqrt(2)), rel=1e-5)
