"""Hurt when a batch of matrices gives other results than the same matrices one at a time."""

import math

import numpy as np
from envcheck_probe import expect_close
from scipy import linalg

MOST_ELEMENTS = 10000


def hurt(call):
    shape = np.shape(call["A"])
    if len(shape) < 3 or np.prod(shape[:-2]) < 2 or shape[-1] < 2:
        return False
    if np.prod(shape) > MOST_ELEMENTS:
        return None
    matrices = np.asarray(call["A"]).reshape((-1,) + shape[-2:])
    with np.errstate(all="ignore"):
        for found, matrix in zip(linalg.expm(matrices), matrices):
            right = linalg.expm(matrix)
            if not np.isfinite(right).all():
                return None
            if not abs(found - right).max() <= np.finfo(right.dtype).eps ** 0.5 * abs(right).max():
                return True
    return False


def harmless():
    generator = np.array([[0.0, -1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 0.0]])
    expect_close(linalg.expm(50.0 * generator)[0, 0], math.cos(50.0))
    rotations = linalg.expm(np.array([0.25 * generator, 50.0 * generator]))
    expect_close(rotations[:, 0, 0], [math.cos(0.25), math.cos(50.0)])
