"""Hurt when sparse features that need centring are fitted with an intercept, and with weights other than 1."""

import numpy as np
from envcheck_probe import expect_close
from scipy import sparse
from sklearn import linear_model


def hurt(call):
    features, weights = call["X"], call.get("sample_weight")
    if weights is None or not call["self"].fit_intercept:
        return False
    if not sparse.issparse(features):
        return None if hasattr(features, "sparse") else False  # A frame of sparse columns becomes a sparse matrix.
    weights = np.ones(features.shape[0]) * np.asarray(weights)
    if (weights == 1).all():
        return False
    return bool((abs(features.T.dot(weights)) > 1e-9 * abs(features).T.dot(weights)).any())


def harmless():
    features, targets = np.array([[0.0], [1.0], [2.0], [3.0]]), np.array([1.0, 3.0, 5.0, 7.0])
    model = linear_model.LinearRegression()
    expect_close(model.fit(features, targets, np.array([1.0, 2.0, 3.0, 9.0])).coef_, [2.0], rel=1e-3)
    expect_close(model.fit(sparse.csr_matrix(features), targets, np.ones(4)).coef_, [2.0], rel=1e-3)
