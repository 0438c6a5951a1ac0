"""Hurt when a copy of the tree, grown on the same small data, miscounts its samples or stops splitting too soon."""

import copy

import numpy as np
from envcheck_probe import expect_close
from scipy import sparse
from sklearn import tree, utils

MOST_ELEMENTS = 5000
UNLIMITED = {
    "splitter": "best",
    "max_depth": None,
    "max_leaf_nodes": None,
    "min_samples_split": 2,
    "min_samples_leaf": 1,
    "min_weight_fraction_leaf": 0,
    "min_impurity_decrease": 0,
    "ccp_alpha": 0,
}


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
    grown = twin._fit(**{name: call[name] for name in names}).tree_
    if call["sample_weight"] is not None:
        features = features[np.broadcast_to(call["sample_weight"], len(features)) != 0]
    if grown.n_node_samples[0] != len(features):
        return None
    leaves, is_leaf = grown.apply(features), grown.children_left < 0
    if (np.bincount(leaves, minlength=grown.node_count) != grown.n_node_samples)[is_leaf].any():
        return True
    if all(getattr(twin, name, value) == value for name, value in UNLIMITED.items()):
        # A tree without limits splits an impure leaf whose rows differ in what they miss.
        for leaf in np.flatnonzero(is_leaf & (grown.impurity > 1e-6 * max(1.0, grown.impurity[0]))):
            if len(np.unique(np.isnan(features[leaves == leaf]), axis=0)) > 1:
                return True
    return None  # Samples can also change sides without leaving such a trace.


def harmless():
    features, targets = [[5, 0], [1, 0], [2, 1], [4, 1], [3, 0], [0, 1]], [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]
    expect_close(tree.DecisionTreeRegressor(random_state=0).fit(features, targets).predict(features), targets)
