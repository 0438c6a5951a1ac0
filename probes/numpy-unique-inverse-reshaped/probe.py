"""Relabel a 2 by 2 array with the inverse from unique."""

import numpy as np
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    inverse = np.unique(np.array([[7, 5], [5, 9]]), return_inverse=True)[1]
    expect_equal(inverse, [1, 0, 0, 2])
