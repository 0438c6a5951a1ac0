"""Hurt when a sum of booleans along their only axis is compiled. Whether narrow integers overflow depends on data."""

import sys

import numba
import numpy as np
from envcheck_probe import expect_equal


def hurt(call):
    # The lowering that asks for this implementation holds the types of the call.
    frame = sys._getframe()
    while not frame.f_code.co_name.startswith("array_sum_axis"):
        frame = frame.f_back
    signature = frame.f_locals["sig"]
    array = signature.args[0]
    if array.ndim != 1 or signature.return_type != array.dtype:
        return False
    if array.dtype == numba.boolean:
        return True
    return None if isinstance(array.dtype, numba.types.Integer) and array.dtype.bitwidth < 64 else False


def harmless():
    count = numba.njit(lambda mask: mask.sum(axis=0))
    expect_equal(count(np.array([[True, False], [True, True]])), [2, 1])
