"""Hurt when, without an axis, the position that is found is not the first extreme. Only a small matrix is tried."""

import copy

import numpy as np
from envcheck_probe import expect_equal
from scipy import sparse

MOST_CELLS = 100000


def hurt(call):
    matrix = call["self"]
    if call["axis"] is not None:
        return False
    if matrix.shape[0] * matrix.shape[1] > MOST_CELLS:
        return None
    values = matrix.toarray().ravel()
    found = copy.deepcopy(matrix)._arg_min_or_max(None, None, call["op"], call["compare"])
    right = call["op"](values)
    if found == right:
        return False
    return None if values[found] == values[right] else True


def harmless():
    expect_equal(sparse.csr_matrix(np.array([[6, 2], [0, 4]])).argmin(), 2)
    expect_equal(sparse.csr_matrix(np.array([[6, 2], [9, 4]])).argmax(), 2)
