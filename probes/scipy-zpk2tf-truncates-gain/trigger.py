"""Hurt when the zeros have two dimensions and a gain is not a whole number."""

import numpy as np
from envcheck_probe import expect_close
from scipy import signal


def hurt(call):
    if np.ndim(call["z"]) < 2:
        return False
    gains = np.asarray(call["k"])
    return bool(np.any(gains != np.trunc(gains.real)))


def harmless():
    poles = np.array([0.5, 0.25])
    expect_close(signal.zpk2tf(np.array([1.0, 2.0]), poles, 1.5)[0], [1.5, -4.5, 3.0])
    expect_close(signal.zpk2tf(np.array([[1.0, 2.0], [-1.0, 3.0]]), poles, 2.0)[0], [[2, -6, 4], [2, -4, -6]])
