"""Measure the long axis of a box of voxels."""

import numpy as np
from envcheck_probe import expect_close, skip
from skimage import measure


def probe():
    # type: () -> None
    region = measure.regionprops(np.ones((21, 5, 5), dtype=int))[0]
    try:
        length = region["major_axis_length"]
    except NotImplementedError:
        skip("this version has no axis lengths in three dimensions")
    expect_close(length, (20 * 440 / 12.0) ** 0.5)
