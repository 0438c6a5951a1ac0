"""Hurt when a column-major matrix is inverted in place, and is symmetric or Hermitian but not positive definite."""

import numpy as np
from envcheck_probe import expect_close
from scipy import linalg

LARGEST = 300


def hurt(call):
    matrix = np.asarray(call["a"])
    if call["assume_a"] is not None or matrix.ndim != 2:
        return False
    # A matrix of another type is converted, and the copy is always inverted in place.
    is_converted = matrix.dtype.char not in "fdFD"
    if is_converted:
        matrix = matrix.astype(complex if matrix.dtype.kind == "c" else float)
    if not (call["overwrite_a"] or is_converted) or not matrix.flags.f_contiguous:
        return False
    if not np.array_equal(matrix, matrix.conj().T) or not np.triu(matrix, 1).any():
        return False
    if len(matrix) > LARGEST:
        return True if (matrix.diagonal().real <= 0).any() else None
    return linalg.get_lapack_funcs("potrf", (matrix,))(matrix, lower=call["lower"])[1] > 0


def harmless():
    expect_close(linalg.inv(np.array([[1.0, 2.0], [2.0, 3.0]]), overwrite_a=True), [[-3.0, 2.0], [2.0, -1.0]])
    expect_close(linalg.inv(np.array([[1.0, 2.0], [2.0, 3.0]], order="F")), [[-3.0, 2.0], [2.0, -1.0]])
    definite = np.array([[1.0, 2.0], [2.0, 5.0]], order="F")
    expect_close(linalg.inv(definite, overwrite_a=True), [[5.0, -2.0], [-2.0, 1.0]])
