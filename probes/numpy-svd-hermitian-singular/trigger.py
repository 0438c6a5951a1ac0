"""Hurt when the vectors of a Hermitian matrix are asked for, and one of its eigenvalues comes out as exactly 0."""

import sys

import numpy as np
from envcheck_probe import expect_close

MOST_ELEMENTS = 40000


def hurt(call):
    if not call["hermitian"] or not call["compute_uv"] or is_for_pinv():
        return False
    if np.size(call["a"]) > MOST_ELEMENTS:
        return None
    return bool((np.linalg.eigh(call["a"])[0] == 0).any())


def is_for_pinv():
    """numpy's own `pinv` discards the rows that vanish, so its result is right."""
    frame = sys._getframe()
    while frame is not None:
        if frame.f_code.co_name == "pinv" and frame.f_globals.get("__name__", "").startswith("numpy."):
            return True
        frame = frame.f_back
    return False


def harmless():
    singular = np.diag([5.0, 0.0, 1.0])
    expect_close(abs(np.linalg.det(np.linalg.svd(singular)[2])), 1.0)
    expect_close(abs(np.linalg.det(np.linalg.svd(np.diag([5.0, -2.0]), hermitian=True)[2])), 1.0)
    expect_close(np.diag(np.linalg.pinv(singular, hermitian=True)), [0.2, 0.0, 1.0])
