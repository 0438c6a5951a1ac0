"""Turn a list of array elements into text."""

import numpy as np
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    expect_equal(str(list(np.array([1.5, 2.5]))), "[1.5, 2.5]")
