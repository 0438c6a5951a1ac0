"""Hurt when a continuous feature is held as integers, and truncating its scaled values merges some of them."""

import math

import numpy as np
from envcheck_probe import expect_close
from scipy import sparse
from sklearn import feature_selection

MOST_ROWS = 10000


def hurt(call):
    discrete = call["discrete_features"]
    if sparse.issparse(call["X"]) or discrete is True:
        return False
    features = np.asarray(call["X"])
    if features.dtype.kind not in "iub":
        return False
    is_continuous = np.ones(features.shape[1], dtype=bool)
    if np.size(discrete) and np.ndim(discrete):
        is_continuous[np.asarray(discrete)] = False
    answer = False
    for column in features.T[is_continuous]:
        if column.min() != column.max():
            values = np.unique(column[:MOST_ROWS])
            if len(np.unique(np.trunc(values / column.std()))) < len(values):
                return True
            answer = None  # The values only move, which may or may not change their neighbours.
    return answer


def harmless():
    digits = np.arange(40) % 10
    target, estimate = digits + np.sin(np.arange(40)) / 10, feature_selection.mutual_info_regression
    expect_close(estimate(digits.reshape(-1, 1) * 1.0, target, random_state=0), [math.log(10)], rel=0.2)
    expect_close(estimate(digits.reshape(-1, 1), target, discrete_features=[0], random_state=0), [math.log(10)], 0.2)
