"""Add up a loop in a compiled function that also calls isinstance."""

import numba
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    def total(shape):
        result = 0
        if isinstance(shape, int):
            shape = (shape, shape)
        for axis in range(len(shape)):
            result += axis
        return result

    try:
        found = numba.njit(total)(3)
    except numba.TypingError:
        skip("this version cannot compile isinstance")
    expect_equal(found, 1)
