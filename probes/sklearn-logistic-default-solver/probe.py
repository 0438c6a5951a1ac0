"""Fit an intercept alone, which only the old solver shrinks."""

from envcheck_probe import expect_close
from sklearn.linear_model import LogisticRegression


def probe():
    # type: () -> None
    model = LogisticRegression().fit([[0.0]] * 4, [1, 1, 1, 0])
    # The penalised intercept solves b = 3 - 4 / (1 + exp(-b)). Without the penalty it is log(3).
    expect_close(float(model.intercept_[0]), 0.505, rel=0.01)
