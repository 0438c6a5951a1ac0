"""Hurt when the path of a row with a missing value ends in another leaf than the prediction."""

import numpy as np
from envcheck_probe import expect_equal
from sklearn import tree


def hurt(call):
    model, rows = call["self"], call["X"]
    if hasattr(rows, "tocsr"):
        return False
    if len(rows) > 100000:
        return None
    rows = np.asarray(rows, dtype="float32")
    rows = np.ascontiguousarray(rows[np.isnan(rows).any(axis=1)])
    if not len(rows) or rows.shape[1] != model.n_features_in_:
        return False
    paths = model.tree_.decision_path(rows)
    return bool((paths.indices[paths.indptr[1:] - 1] != model.tree_.apply(rows)).any())


def harmless():
    model = tree.DecisionTreeRegressor().fit([[0.0], [5.0]], [0, 1])
    expect_equal(model.decision_path([[0.0]]).indices, [0, 1])
