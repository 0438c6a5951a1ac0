"""Find a negative peak at the edge of an image."""

import numpy as np
from envcheck_probe import expect_equal
from skimage import feature


def probe():
    # type: () -> None
    image = np.full((5, 5), -9.0)
    image[0, 2] = -1.0
    expect_equal(feature.peak_local_max(image, min_distance=1, exclude_border=False, threshold_abs=-5), [[0, 2]])
