"""Hurt when the mask, flattened in its own memory order, differs from the mask flattened in the order of the data."""

import numpy as np
from envcheck_probe import expect_equal


def hurt(call):
    array, order = call["self"], call["order"]
    mask = np.ma.getmask(array)
    if order not in ("K", "A", "k", "a") or mask is np.ma.nomask or array.ndim < 2:
        return False
    data = np.asarray(array)
    if order in "Aa":
        right = mask.ravel("F" if data.flags.f_contiguous else "C")
    elif 0 in data.strides:
        return None
    else:
        aligned = np.empty_like(data, dtype=mask.dtype)
        aligned[...] = mask
        right = aligned.ravel("K")
    return not np.array_equal(mask.ravel(order), right)


def harmless():
    data, mask = np.array([[1, -9, 3], [4, 5, 6]]), np.array([[False, True, False], [False, False, False]])
    expect_equal(np.ma.array(data, mask=mask).ravel("K").compressed(), [1, 3, 4, 5, 6])
    expect_equal(np.ma.array(data, mask=mask).T.ravel("K").compressed(), [1, 3, 4, 5, 6])
    expect_equal(np.ma.array(np.asfortranarray(data), mask=mask).ravel().compressed(), [1, 3, 4, 5, 6])
