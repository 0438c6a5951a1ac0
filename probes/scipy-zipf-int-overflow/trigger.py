"""Hurt when both arguments are integers, and the power does not fit their type."""

import math

import numpy as np
from envcheck_probe import expect_close
from scipy import stats


def hurt(call):
    counts, exponents = np.asarray(call["k"]), np.asarray(call["a"])
    if counts.dtype.kind not in "iu" or exponents.dtype.kind not in "iu":
        return False
    with np.errstate(all="ignore"):
        return not np.allclose(counts**exponents, counts.astype(float) ** exponents, rtol=1e-9, atol=0)


def harmless():
    expect_close(stats.zipf.pmf(np.array([100000]), 4.0), [90 / math.pi**4 / 1e20])
    expect_close(stats.zipf.pmf(np.array([10]), 4), [90 / math.pi**4 / 1e4])
