"""Read the width of the kernel from a model of two distant points."""

import math

from envcheck_probe import expect_close
from sklearn.svm import SVC


def probe():
    # type: () -> None
    model = SVC().fit([[0.0], [10.0]], [0, 1])
    expect_close(float(model.decision_function([[9.0]])[0]), math.exp(-1.0), rel=1e-3)
