"""Hurt when the labels are turned into targets of an unsigned type. `RidgeClassifierCV` shares the method."""

import numpy as np
from envcheck_probe import expect_equal
from scipy import sparse
from sklearn import linear_model, preprocessing


def hurt(call):
    labels = call["y"] if sparse.issparse(call["y"]) else np.asarray(call["y"])
    if labels.dtype.kind != "u":
        return False
    return bool(preprocessing.LabelBinarizer(neg_label=-1).fit_transform(labels).max() > 1)


def harmless():
    model = linear_model.RidgeClassifier(solver="svd")
    model.fit([[0.0], [1.0], [8.0], [9.0]], np.array([0, 0, 1, 1], dtype="int8"))
    expect_equal(model.predict([[0.0], [9.0]]), [0, 1])
