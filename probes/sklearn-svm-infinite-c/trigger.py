"""Hurt when `C` is infinite. `SVR` and the other libsvm models share the method."""

from envcheck_probe import expect_equal
from sklearn import svm


def hurt(call):
    return call["self"].C == float("inf")


def harmless():
    expect_equal(svm.SVC(C=1e10, kernel="linear").fit([[0.0], [1.0]], [0, 1]).predict([[0.9]]), [1])
