"""Hurt when the classical start is used for another number of dimensions than two."""

import numpy as np
from envcheck_probe import expect_equal
from sklearn import manifold


def hurt(call):
    return call["init"] is None and call["self"].init == "classical_mds" and call["self"].n_components != 2


def harmless():
    for count, start in ((2, "classical_mds"), (3, "random")):
        model = manifold.MDS(n_components=count, init=start, n_init=1, max_iter=1, random_state=0)
        expect_equal(model.fit_transform(np.eye(5, 6)).shape, (5, count))
