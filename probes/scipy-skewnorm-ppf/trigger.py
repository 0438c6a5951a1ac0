"""Hurt when the mass below the quantile that is found is not the mass that was asked for."""

import numpy as np
from envcheck_probe import expect_close
from scipy import special, stats

MOST_POINTS = 1000


def hurt(call):
    levels, shapes = np.broadcast_arrays(call["x"], call["a"])
    if levels.size > MOST_POINTS:
        return None
    found = call["self"]._ppf(levels, shapes)
    error = abs(special.ndtr(found) - 2 * special.owens_t(found, shapes) - levels)
    tails = np.minimum(levels, 1 - levels)
    if np.any(error > 1e-3 * tails + 1e-12):
        return True
    return False if np.all(error <= 1e-6 * tails) else None


def harmless():
    expect_close(stats.skewnorm.ppf(0.25, 1), 0.0, absolute=1e-9)
