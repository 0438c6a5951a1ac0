"""Hurt when the sums of the weights, having lost their axis, no longer line up with the weighted sums."""

import numpy as np
from envcheck_probe import expect_close


def hurt(call):
    if call["weights"] is None or call["axis"] is None or call["keepdims"] is np._NoValue or not call["keepdims"]:
        return False
    shape = np.shape(call["a"])
    axes = [axis % len(shape) for axis in np.atleast_1d(call["axis"])]
    kept = [1 if axis in axes else length for axis, length in enumerate(shape)]
    dropped = [length for axis, length in enumerate(shape) if axis not in axes]
    if [1] * len(axes) + dropped == kept:
        return False
    if np.shape(call["weights"]) == shape:
        return True
    # One row of weights has one sum, unless ma.average spreads it over a mask.
    return False if np.ma.getmask(call["a"]) is np.ma.nomask else None


def harmless():
    table, weights = [[1.0, 3.0], [2.0, 6.0]], [[1.0, 1.0], [1.0, 3.0]]
    expect_close(np.average(table, axis=1, weights=weights), [2.0, 5.0])
    expect_close(np.average(table, axis=0, weights=weights, keepdims=True), [[1.5, 5.25]])
    expect_close(np.average(table, axis=1, weights=[1.0, 3.0], keepdims=True), [[2.5], [5.0]])
