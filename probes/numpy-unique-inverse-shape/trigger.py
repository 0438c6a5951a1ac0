"""Hurt when the inverse is asked for along an axis of an array with several dimensions."""

import numpy as np
from envcheck_probe import expect_equal


def hurt(call):
    return bool(call["return_inverse"]) and call["axis"] is not None and np.ndim(call["ar"]) > 1


def harmless():
    expect_equal(np.unique(np.array([4, 2, 4]), return_inverse=True, axis=0)[1], [1, 0, 1])
    expect_equal(np.unique(np.array([[4, 1], [2, 9], [4, 1]]), axis=0), [[2, 9], [4, 1]])
