"""Hurt when the number of draws times the number of marked items needs more than 32 bits."""

import numpy as np
from envcheck_probe import expect_close
from scipy import stats


def hurt(call):
    return bool(np.any(np.multiply(call["n"], call["N"], dtype=float) >= 2**32))


def harmless():
    expect_close(stats.hypergeom.mean(400000, 200000, 20000), 10000.0)
