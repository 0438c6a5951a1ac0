"""Hurt when an array of an unsigned type holds an odd number, and the result need not be exact."""

import numpy as np
from envcheck_probe import expect_close, expect_equal
from scipy import special


def hurt(call):
    if call["exact"] or np.isscalar(call["n"]):
        return False
    numbers = np.asarray(call["n"])
    return numbers.dtype.kind == "u" and bool((numbers % 2).any())


def harmless():
    expect_close(special.factorial2(np.array([5, 6])), [15.0, 48.0])
    expect_close(special.factorial2(np.array([4, 6], dtype=np.uint32)), [8.0, 48.0])
    expect_equal(special.factorial2(np.array([5, 6], dtype=np.uint32), exact=True), [15, 48])
