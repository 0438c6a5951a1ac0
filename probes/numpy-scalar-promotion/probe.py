"""Add a large Python float to a float32 scalar."""

import numpy as np
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    expect_equal(float(np.float32(3.0) + 1700000000.0), 1700000003.0)
