"""Hurt when the matrix is built from values and coordinates, and a position occurs twice."""

import numpy as np
from envcheck_probe import expect_equal
from scipy import sparse

MOST_ENTRIES = 200000


def hurt(call):
    source = call["arg1"]
    if not isinstance(source, tuple) or len(source) != 2 or np.isscalar(source[1]):
        return False
    if iter(source[1]) is source[1]:
        return None
    rows, columns = (np.asarray(part)[:MOST_ENTRIES] for part in source[1])
    order = np.lexsort((rows, columns))
    if ((np.diff(rows[order]) == 0) & (np.diff(columns[order]) == 0)).any():
        return True
    return None if len(rows) == MOST_ENTRIES else False


def harmless():
    expect_equal(sparse.csr_matrix(([2, 3, 7], ([0, 0, 1], [0, 1, 0])), shape=(2, 2)).data, [2, 3, 7])
    expect_equal(sparse.csr_matrix(sparse.coo_matrix(([2, 3], ([0, 0], [1, 1])))).data, [5])
