"""Hurt when the closed form for a 2x2 matrix overflows, although the exponential itself is in range."""

import math

import numpy as np
from envcheck_probe import expect_close
from scipy import linalg

MOST_ELEMENTS = 40000


def hurt(call):
    if np.shape(call["A"])[-2:] != (2, 2):
        return False
    matrices = np.asarray(call["A"]).reshape(-1, 2, 2)
    if matrices.size > MOST_ELEMENTS or not np.isfinite(matrices).all():
        return None
    with np.errstate(all="ignore"):
        found = linalg.expm(matrices)
    lost = matrices[~np.isfinite(found).all(axis=(1, 2))]
    if not len(lost):
        return False
    growth = np.linalg.eigvals(lost.astype(complex)).real.max(axis=1)
    return True if (growth < np.log(np.finfo(found.dtype).max) / 2).any() else None


def harmless():
    expect_close(linalg.expm(np.array([[0.0, 3000.0], [0.0, 0.0]])), [[1.0, 3000.0], [0.0, 1.0]])
    expect_close(linalg.expm(np.diag([-1.0, -3000.0, 0.0]))[0, 0], math.exp(-1))
