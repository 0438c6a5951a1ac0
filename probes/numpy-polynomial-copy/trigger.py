"""Hurt whenever the state of a series is saved. Making one is harmless. All kinds of series share both methods."""

from envcheck_probe import expect_equal
from numpy.polynomial import Polynomial


def hurt(call):
    return "coef" not in call


def harmless():
    expect_equal(Polynomial([1.0, 2.0, 3.0]).copy()(2.0), 17.0)
