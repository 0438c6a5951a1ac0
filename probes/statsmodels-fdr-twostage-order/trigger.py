"""Hurt when the first stage rejects none or all, and the corrected p-values are not in rising order."""

import numpy as np
from envcheck_probe import expect_equal
from statsmodels.stats import multitest


def hurt(call):
    if call["is_sorted"]:
        return False
    level = call["alpha"] / (1.0 + call["alpha"]) if call["method"] == "bky" else call["alpha"]
    rejected, corrected = multitest.fdrcorrection(np.asarray(call["pvals"]), alpha=level)
    if rejected.any() and not rejected.all():
        return False
    return bool((np.diff(corrected) < 0).any())


def harmless():
    expect_equal(np.argsort(multitest.fdrcorrection_twostage(np.array([0.9, 0.001, 0.4]))[1]), [1, 2, 0])
    expect_equal(np.argmax(multitest.fdrcorrection_twostage(np.array([0.2, 0.4, 0.9]))[1]), 2)
