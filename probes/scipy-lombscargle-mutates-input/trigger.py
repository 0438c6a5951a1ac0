"""Hurt when `precenter` is set, and the measurements are the caller's own float64 memory with a mean other than 0."""

import numpy as np
from envcheck_probe import expect_equal
from scipy import signal


def hurt(call):
    if not call["precenter"]:
        return False
    values = np.asarray(call["y"], dtype=np.float64)
    if not np.may_share_memory(values, np.asarray(call["y"])):
        return False
    return bool(abs(values.mean()) > 1e-12 * abs(values).max())


def harmless():
    times, frequencies = np.array([0.0, 0.7, 2.0, 3.1]), np.array([1.0, 1.5])
    for values, precenter in ((np.array([2.0, 9.0, 4.0, 5.0]), False), (np.array([2, 9, 4, 5]), True)):
        signal.lombscargle(times, values, frequencies, precenter=precenter)
        expect_equal(values, [2, 9, 4, 5])
