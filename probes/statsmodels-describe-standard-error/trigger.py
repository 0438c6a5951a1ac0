"""Hurt when the standard error or a bound of the interval is asked for, and a numeric column varies."""

import numpy as np
from envcheck_probe import expect_close
from statsmodels.stats import descriptivestats


def hurt(call):
    description = call["self"]
    if not {"std_err", "upper_ci", "lower_ci"} & set(description._stats):
        return False
    return bool((description._data.loc[:, description._is_numeric].std() > 0).any())


def harmless():
    table = descriptivestats.describe(np.array([0.0, 0.0, 0.0, 4.0]), stats=["mean", "std"])
    expect_close(table.values.ravel(), [1.0, 2.0])
