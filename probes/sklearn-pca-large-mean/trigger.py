"""Hurt when forming the covariance before centring moves the variance of a kept component by more than 1%."""

import numpy as np
from envcheck_probe import expect_close
from scipy import sparse
from sklearn import decomposition

MOST_WORK = 20000000


def hurt(call):
    if call["self"]._fit_svd_solver != "covariance_eigh":
        return False
    features, count = call["X"], call["n_components"]
    if sparse.issparse(features) or features.size * features.shape[1] > MOST_WORK:
        return None
    mean = features.mean(axis=0)
    found = np.dot(features.T, features) - len(features) * np.outer(mean, mean)
    centred = features - features.mean(axis=0, dtype=float)
    right = np.dot(centred.T, centred)
    spreads = np.sqrt(right.diagonal())
    if not spreads.any():
        return None
    spreads[np.ptp(features, axis=0) == 0] = spreads.max()
    if (abs(found - right) <= 1e-4 * np.outer(spreads, spreads)).all():
        return False
    kept = count if isinstance(count, (int, np.integer)) else 1
    found, right = (np.linalg.eigvalsh(matrix.astype(float))[::-1][:kept] for matrix in (found, right))
    return True if (abs(found - right) > 0.01 * np.maximum(right, 1e-3 * right[0])).any() else None


def harmless():
    corners = np.array([[0.0, 0.0], [2.0, 0.0], [0.0, 1.0], [2.0, 1.0]] * 10)
    for mean, dtype, solver in ((0, "float32", "auto"), (10000, "float64", "auto"), (10000, "float32", "full")):
        model = decomposition.PCA(svd_solver=solver).fit((corners + mean).astype(dtype))
        expect_close(model.explained_variance_ratio_, [0.8, 0.2], rel=0.01)
