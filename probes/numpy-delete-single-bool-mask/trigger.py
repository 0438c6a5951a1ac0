"""Hurt when the mask has exactly one element."""

import numpy as np
from envcheck_probe import expect_equal


def hurt(call):
    mask = call["obj"]
    if isinstance(mask, (int, slice)) or np.size(mask) != 1:
        return False
    return np.asarray(mask).dtype == bool


def harmless():
    expect_equal(np.delete(np.array([4, 2]), np.array([False, True])), [4])
    expect_equal(np.delete(np.array([4, 2]), [0]), [2])
