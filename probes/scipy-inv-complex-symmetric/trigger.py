"""Hurt when a complex matrix is symmetric, and the Hermitian matrix with the same triangle is positive definite."""

import numpy as np
from envcheck_probe import expect_close
from scipy import linalg

MOST_ELEMENTS = 40000


def hurt(call):
    matrices = np.asarray(call["a"])
    if call["assume_a"] is not None or matrices.dtype.kind != "c" or matrices.ndim < 2:
        return False
    matrices = matrices.reshape((-1,) + matrices.shape[-2:])
    suspects = matrices[(matrices == matrices.swapaxes(1, 2)).all(axis=(1, 2)) & matrices.imag.any(axis=(1, 2))]
    if suspects.size > MOST_ELEMENTS:
        return None
    for matrix in suspects:
        is_tridiagonal = len(matrix) > 3 and not np.triu(matrix, 2).any()
        if not np.triu(matrix, 1).any() or ("b" in call and is_tridiagonal):
            continue  # These have routines of their own.
        if np.linalg.eigvalsh(matrix)[0] > 0:
            return True
    return False


def harmless():
    expect_close(linalg.solve(np.array([[3.0, 1j], [-1j, 3.0]]), np.array([8.0, 0.0])), [3.0, 1j])
    expect_close(linalg.inv(np.array([[3.0, 1j], [1j, 3.0]]), assume_a="gen"), [[0.3, -0.1j], [-0.1j, 0.3]])
    expect_close(linalg.inv(np.array([[-3.0, 1j], [1j, -3.0]])), [[-0.3, -0.1j], [-0.1j, -0.3]])
