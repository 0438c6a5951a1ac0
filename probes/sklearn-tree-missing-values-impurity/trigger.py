"""Hurt when a copy of the tree, grown on the same small data with missing values, has an impossible impurity."""

import copy

import numpy as np
from envcheck_probe import expect_close
from scipy import sparse
from sklearn import tree, utils

MOST_ELEMENTS = 5000


def hurt(call):
    if sparse.issparse(call["X"]):
        return False
    features = np.asarray(call["X"], dtype=np.float32)
    if not np.isnan(features).any():
        return False
    if features.size > MOST_ELEMENTS:
        return None
    twin = copy.deepcopy(call["self"])
    twin.random_state = copy.deepcopy(utils.check_random_state(twin.random_state))
    names = ("X", "y", "sample_weight", "check_input", "missing_values_in_feature_mask")
    impurity = twin._fit(**{name: call[name] for name in names}).tree_.impurity
    # A split can be chosen wrongly without leaving such a trace.
    return None if (impurity >= -1e-6 * max(1.0, abs(impurity[0]))).all() else True


def harmless():
    model = tree.DecisionTreeRegressor(random_state=0).fit([[1.0], [2.0], [3.0]], [0.0, 3.0, 6.0])
    expect_close(model.tree_.impurity[0], 6.0)
