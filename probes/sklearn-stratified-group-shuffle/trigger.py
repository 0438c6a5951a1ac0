"""Hurt when groups that differ in their class counts are shuffled."""

import numpy as np
from envcheck_probe import expect_equal
from sklearn import model_selection


def hurt(call):
    if not call["self"].shuffle:
        return False
    if len(call["y"]) > 1000000:
        return None
    labels = np.unique(np.ravel(call["y"]), return_inverse=True)[1]
    groups = np.unique(np.ravel(call["groups"]), return_inverse=True)[1]
    counts = np.zeros((groups.max() + 1, labels.max() + 1))
    np.add.at(counts, (groups, labels), 1)
    return bool((counts != counts[0]).any())


def harmless():
    groups = np.arange(20)
    folds = model_selection.StratifiedGroupKFold(5).split(groups, groups % 2, groups)
    expect_equal([int((test % 2).sum()) for _, test in folds], [2] * 5)
