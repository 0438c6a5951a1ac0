"""Enlarge an image with one missing corner, and read the opposite corner."""

import numpy as np
from envcheck_probe import expect_close
from skimage import transform


def probe():
    # type: () -> None
    image = np.ones((8, 8))
    image[0, 0] = np.nan
    expect_close(transform.resize(image, (16, 16), mode="reflect")[-1, -1], 1.0)
