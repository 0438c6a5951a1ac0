"""Make an array in each round of a parallel loop, and keep it in a tuple."""

import numba
import numpy as np
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    prange = require(numba, "prange")

    def collect(kept):
        for number in prange(len(kept)):
            box = np.empty(1)
            box[0] = number
            kept[number] = (0, box)
        return kept[0][1][0]

    expect_equal(numba.njit(parallel=True)(collect)([(0, np.zeros(1)) for _ in range(4)]), 0.0)
