"""Hurt when unequal weights are reduced over more than one axis."""

import numpy as np
from envcheck_probe import expect_equal


def hurt(call):
    if call["weights"] is None or np.size(call["axis"]) < 2:
        return False
    return True if np.ptp(call["weights"]) > 0 else None


def harmless():
    expect_equal(np.quantile([1.0, 2.0, 3.0], 0.5, weights=[1, 1, 50], method="inverted_cdf"), 3.0)
