"""Hurt when a quantile other than the median is asked for, and the skew is negative enough not to count as 0."""

import math

import numpy as np
from envcheck_probe import expect_close
from scipy import stats


def hurt(call):
    return bool(np.any((np.asarray(call["skew"]) <= -1.6e-5) & (np.asarray(call["q"]) != 0.5)))


def harmless():
    expect_close(stats.pearson3.ppf(0.1, 2.0), -1 - math.log(0.9), rel=1e-6)
    expect_close(stats.pearson3.ppf(0.5, -2.0), 1 + math.log(0.5), rel=1e-6)
