"""Hurt when a shift of an unsigned type moves anything, or its type cannot hold the length of the axis."""

import numpy as np
from envcheck_probe import expect_equal


def hurt(call):
    shift = np.asarray(call["shift"])
    if shift.dtype.kind != "u":
        return False
    shape = np.shape(call["a"]) if call["axis"] is not None else (np.size(call["a"]),)
    if 0 in shape:
        return None
    totals = {}
    for step, axis in np.broadcast(shift, 0 if call["axis"] is None else call["axis"]):
        totals[axis % len(shape)] = totals.get(axis % len(shape), 0) + int(step)
    return any(total % shape[axis] or shape[axis] > np.iinfo(shift.dtype).max for axis, total in totals.items())


def harmless():
    expect_equal(np.roll(np.array([1, 2, 3]), np.int16(1)), [3, 1, 2])
    expect_equal(np.roll(np.array([1, 2, 3]), np.uint16(3)), [1, 2, 3])
