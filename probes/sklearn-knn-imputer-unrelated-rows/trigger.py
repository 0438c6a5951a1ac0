"""Hurt when, with uniform weights, a donor that has no distance is among the neighbours and moves their mean."""

import numpy as np
from envcheck_probe import expect_close
from sklearn import impute


def hurt(call):
    if call["self"].weights not in (None, "uniform"):
        return False
    distances, count = call["dist_pot_donors"], call["n_neighbors"]
    distances = distances[(~np.isnan(distances)).sum(axis=1) < count]
    if not len(distances):
        return False
    chosen = np.argpartition(distances, count - 1, axis=1)[:, :count]
    values, is_related = call["fit_X_col"][chosen], ~np.isnan(np.take_along_axis(distances, chosen, axis=1))
    right = (values * is_related).sum(axis=1) / is_related.sum(axis=1)
    return not np.allclose(values.mean(axis=1), right, rtol=1e-6, atol=0)


def harmless():
    for imputer in (impute.KNNImputer(n_neighbors=1), impute.KNNImputer(n_neighbors=2, weights="distance")):
        expect_close(imputer.fit([[1.0, 2.0], [np.nan, 8.0]]).transform([[1.5, np.nan]]), [[1.5, 2.0]])
