"""Hurt when a real matrix gets an eigenvalue of 0 that it does not have. Only a small matrix is tried."""

import numpy as np
from envcheck_probe import expect_close
from scipy import sparse
from scipy.sparse.linalg import eigs

LARGEST = 100


def hurt(call):
    matrix = call["A"]
    if np.dtype(matrix.dtype).kind == "c" or call["k"] >= matrix.shape[0] - 1:
        return False
    is_plain = all(call[name] is None for name in ("M", "sigma"))
    if not is_plain or matrix.shape[0] > LARGEST or not (sparse.issparse(matrix) or isinstance(matrix, np.ndarray)):
        return None
    right = np.linalg.eigvals(matrix.toarray() if sparse.issparse(matrix) else matrix)
    if not right.imag.any():
        return False
    options = {name: call[name] for name in ("k", "which", "ncv", "maxiter", "tol", "return_eigenvectors")}
    start = None if call["v0"] is None else np.array(call["v0"])
    found = eigs(matrix, v0=start, rng=0, **options)
    found = found[0] if call["return_eigenvectors"] else found
    if (found == 0).any():
        return True if abs(right).min() > 1e-6 * abs(right).max() else None
    # From another random start, the solver may stop on the other side of a pair.
    return None if start is None else False


def harmless():
    matrix = np.array([[-4.0, 3.0, 1.0], [-3.0, -4.0, 2.0], [0.0, 0.0, 6.0]])
    expect_close(eigs(matrix, k=1, which="LR", v0=np.array([1.0, 2.0, 3.0]))[0], [6.0], rel=1e-6)
    expect_close(eigs(matrix.astype(complex), k=1, which="LR")[0], [6.0], rel=1e-6)
