"""Hurt when the quantile 0 is asked for, and the smallest value occurs only with a weight of zero."""

import numpy as np
from envcheck_probe import expect_equal


def hurt(call):
    if call["weights"] is None or not np.any(call["quantiles"] == 0):
        return False
    values, counts = np.moveaxis(np.asarray(call["arr"]), call["axis"], -1), np.asarray(call["weights"]) != 0
    counts = np.moveaxis(counts, call["axis"], -1) if counts.ndim == values.ndim else counts.ravel()
    lowest = values.min(axis=-1, keepdims=True)
    is_missed = ~((values == lowest) & counts).any(axis=-1)
    return bool((is_missed & (lowest == lowest)[..., 0]).any())


def harmless():
    expect_equal(np.quantile([-50, 3, 8], 0, weights=[1, 2, 0], method="inverted_cdf"), -50)
    expect_equal(np.quantile([-50, 3, 8], 0.5, weights=[0, 2, 1], method="inverted_cdf"), 3)
    expect_equal(np.quantile([-50, 3, 8], 0), -50)
