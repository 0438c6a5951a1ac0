"""Hurt when `tol` discards a direction that the features really span, and that their precision can resolve."""

import numpy as np
from envcheck_probe import expect_close
from scipy import sparse
from sklearn import linear_model

MOST_WORK = 10000000


def hurt(call):
    model = call["self"]
    if model.positive or sparse.issparse(call["X"]):
        return False
    features = np.asarray(call["X"])
    if features.size * min(features.shape) > MOST_WORK:
        return None
    precision = np.finfo(np.float32 if features.dtype == np.float32 else float).eps
    features = features[:, np.ptp(features.astype(float), axis=0) > 0 if model.fit_intercept else features.any(axis=0)]
    if not features.size:
        return False
    weights = np.broadcast_to(1.0 if call["sample_weight"] is None else call["sample_weight"], len(features))
    features = features.astype(float)
    if model.fit_intercept:
        features -= np.average(features, axis=0, weights=weights)
    factor = np.linalg.qr(features * np.sqrt(weights)[:, None], mode="r")
    kept = rank(factor, model.tol)
    # With columns of one length, a small singular value means collinear features and not small units.
    balanced = factor / np.maximum(np.linalg.norm(factor, axis=0), np.finfo(float).tiny)
    if min(rank(balanced, max(1e-3, model.tol)), rank(factor, 10 * precision)) > kept:
        return True
    return None if rank(balanced, 10 * precision) > kept else False


def rank(matrix, cutoff):
    values = np.linalg.svd(matrix, compute_uv=False)
    return int((values > cutoff * values[0]).sum())


def harmless():
    features, targets = np.array([[1.0, 0], [2, 1], [4, 1], [3, 0], [7, 1]]), [1.0, 5.0, 7.0, 3.0, 10.0]
    expect_close(linear_model.LinearRegression().fit(features * [1000, 1], targets).coef_[1], 3.0)
    expect_close(linear_model.LinearRegression(tol=1e-12).fit(features * [1e7, 1], targets).coef_[1], 3.0, rel=1e-3)
    expect_close(linear_model.LinearRegression().fit(features[:, [0, 1, 1]], targets).coef_, [1.0, 1.5, 1.5])
