"""Hurt when the root that is found for a complex matrix does not square to it. Only small input is tried."""

import numpy as np
from envcheck_probe import expect_close
from scipy import linalg

MOST_ELEMENTS = 10000


def hurt(call):
    matrices = np.asarray(call["A"])
    if matrices.dtype.kind != "c" or matrices.ndim < 2 or matrices.shape[-1] < 2:
        return False
    if matrices.size > MOST_ELEMENTS:
        return None
    # The routine behind sqrtm reports its doubts instead of warning.
    roots, is_doubtful, is_singular, status = linalg._matfuncs.recursive_schur_sqrtm(matrices.copy())
    if is_doubtful or is_singular or status < 0:
        return None
    error = abs(np.matmul(roots, roots) - matrices).max(axis=(-2, -1))
    return bool(np.any(error > np.finfo(roots.dtype).eps ** 0.5 * abs(roots).max(axis=(-2, -1)) ** 2))


def harmless():
    expect_close(linalg.sqrtm(np.array([[5.0, 5.0], [5.0, 10.0]])), [[2.0, 1.0], [1.0, 3.0]])
    expect_close(linalg.sqrtm(np.array([[4, 5j], [0, 9]])), [[2, 1j], [0, 3]], absolute=1e-9)
