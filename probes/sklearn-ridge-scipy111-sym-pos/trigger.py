"""Hurt whenever one of the two Cholesky solvers is reached. Choosing a solver, which comes first, is harmless."""

from envcheck_probe import expect_close
from sklearn import linear_model


def hurt(call):
    return "solver" not in call


def harmless():
    expect_close(linear_model.Ridge(solver="svd").fit([[0.0], [1.0]], [0.0, 1.0]).coef_, [1 / 3.0])
