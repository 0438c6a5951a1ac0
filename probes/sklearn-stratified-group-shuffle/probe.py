"""Split twenty groups of one sample, half of each class, into five shuffled folds."""

import numpy as np
from envcheck_probe import expect_equal, require
from sklearn import model_selection


def probe():
    # type: () -> None
    splitter = require(model_selection, "StratifiedGroupKFold")(5, shuffle=True, random_state=0)
    groups = np.arange(20)
    labels = groups % 2
    expect_equal([int(labels[test].sum()) for _, test in splitter.split(groups, labels, groups)], [2] * 5, "positives")
