"""Hurt when `A` holds integers, and the first states differ from those of the same system in floating point."""

import math

import numpy as np
from envcheck_probe import expect_close
from scipy import signal

MOST_STEPS = 1000


def hurt(call):
    system = call["system"]
    if isinstance(system, signal.StateSpace):
        matrices = (system.A, system.B, system.C, system.D)
    elif isinstance(system, signal.lti) or len(system) != 4:
        return False  # The conversion to state space gives floats.
    else:
        matrices = tuple(system)
    if np.asarray(matrices[0]).dtype.kind not in "iub":
        return False
    times = np.atleast_1d(call["T"])
    inputs = call["U"] if np.ndim(call["U"]) == 0 else np.asarray(call["U"])[:MOST_STEPS]
    options = (inputs, times[:MOST_STEPS], call["X0"], call["interp"])
    floats = (np.asarray(matrices[0], dtype=float),) + matrices[1:]
    if not np.allclose(signal.lsim(matrices, *options)[2], signal.lsim(floats, *options)[2], rtol=1e-6, atol=0):
        return True
    return None if len(times) > MOST_STEPS else False


def harmless():
    times = np.array([0.0, 0.5, 1.0])
    for system in (([[-1.0]], [[1]], [[1]], [[0]]), ([1], [1, 1])):
        expect_close(signal.lsim(system, np.ones(3), times)[1][-1], 1 - math.exp(-1.0), rel=1e-6)
