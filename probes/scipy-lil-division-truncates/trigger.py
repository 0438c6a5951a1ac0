"""Hurt when a quotient cannot be held in the type of the matrix."""

import numpy as np
from envcheck_probe import expect_equal
from scipy import sparse


def hurt(call):
    matrix, divisor = call["self"], call["other"]
    if sparse.issparse(divisor) or np.ndim(divisor):
        return False
    if matrix.dtype.kind == "c" or (matrix.dtype.kind == "f" and not np.iscomplexobj(divisor)):
        return False
    with np.errstate(all="ignore"):
        quotients = np.true_divide(np.array([value for row in matrix.data for value in row]), divisor)
        if (quotients == quotients.real.astype(matrix.dtype)).all():
            return False
    # An integer divisor truncates as well, but so it does in the release with the fix.
    return None if np.asarray(divisor).dtype.kind in "iub" else True


def harmless():
    expect_equal((sparse.lil_matrix(np.array([[1.0, 5.0]])) / 2).toarray(), [[0.5, 2.5]])
    expect_equal((sparse.lil_matrix(np.array([[2, 6]])) / 2).toarray(), [[1, 3]])
