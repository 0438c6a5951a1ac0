"""Close an image with a footprint that is not symmetric, which must keep every set pixel."""

import numpy as np
from envcheck_probe import expect_equal
from skimage import morphology


def probe():
    # type: () -> None
    image = np.zeros((7, 7), dtype=np.uint8)
    image[3, 3] = 1
    footprint = np.array([[1, 1, 0], [0, 1, 0], [0, 0, 0]], dtype=np.uint8)
    expect_equal(morphology.closing(image, footprint)[3, 3], 1, "at the set pixel")
