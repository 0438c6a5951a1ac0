"""Thin a solid boolean block, and count the caller's pixels afterwards."""

import numpy as np
from envcheck_probe import expect_equal, require
from skimage import morphology


def probe():
    # type: () -> None
    image = np.zeros((9, 9), dtype=bool)
    image[2:7, 2:7] = True
    require(morphology, "thin")(image)
    expect_equal(image.sum(), 25, "pixels left in the input")
