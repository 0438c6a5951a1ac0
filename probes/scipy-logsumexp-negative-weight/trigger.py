"""Hurt when the weight on the largest element is negative, although the weighted sum is positive."""

import math

import numpy as np
from envcheck_probe import expect_close
from scipy import special

MOST_ELEMENTS = 100000


def hurt(call):
    if call["b"] is None:
        return False
    values, weights = np.broadcast_arrays(np.atleast_1d(call["a"]), call["b"])
    if np.iscomplexobj(values) or np.iscomplexobj(weights):
        return None
    if not (weights < 0).any():
        return False
    if values.size > MOST_ELEMENTS:
        return None
    with np.errstate(all="ignore"):
        values = np.where(weights == 0, -np.inf, values)
        top = values.max(axis=call["axis"], keepdims=True)
        leading = (weights * (values == top)).sum(axis=call["axis"])
        total = (weights * np.exp(values - top)).sum(axis=call["axis"])
    if not call["return_sign"] and np.any((leading < 0) & (total > 0)):
        return True
    # Weights that cancel on the largest element give NaN too, but so they do in the release with the fix.
    return None if np.any(leading == 0) else False


def harmless():
    expect_close(special.logsumexp([0.0, 1.0], b=[-1.0, 5.0]), math.log(5 * math.e - 1))
    expect_close(special.logsumexp([0.0, 1.0], b=[5.0, -1.0], return_sign=True), [math.log(5 - math.e), 1.0])
