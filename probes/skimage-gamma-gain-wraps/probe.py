"""Brighten an 8-bit pixel beyond white."""

import numpy as np
from envcheck_probe import expect_equal
from skimage import exposure


def probe():
    # type: () -> None
    expect_equal(exposure.adjust_gamma(np.array([[200]], dtype=np.uint8), 1, gain=2), [[255]])
