"""Hurt when a peak above the threshold is hidden by the zeros beyond the border."""

import numpy as np
from envcheck_probe import expect_equal
from scipy import ndimage
from skimage import feature

MOST_PIXELS = 250000


def hurt(call):
    image, footprint, border = np.asarray(call["image"]), call["footprint"], call["exclude_border"]
    threshold = image.min() if call["threshold_abs"] is None else call["threshold_abs"]
    if call["threshold_rel"] is not None:
        threshold = max(threshold, call["threshold_rel"] * image.max())
    if threshold >= 0 or image.min() >= 0:
        return False
    if call["labels"] is not None:
        return None
    if footprint is None:
        if border is True:
            return False
        footprint = np.ones((2 * call["min_distance"] + 1,) * image.ndim, dtype=bool)
    if image.size > MOST_PIXELS:
        return None
    found, right = (
        image == ndimage.maximum_filter(image, footprint=footprint, mode=mode) for mode in ("constant", "nearest")
    )
    widths = np.broadcast_to(call["min_distance"] if border is True else border, image.ndim).astype(int)
    inside = tuple(slice(width, length - width) for width, length in zip(widths, image.shape))
    if right.all() or not (right & ~found & (image > threshold))[inside].any():
        return False
    return True if call["num_peaks"] in (None, np.inf) else None


def harmless():
    image = np.full((5, 5), -9.0)
    image[2, 2] = -1.0
    expect_equal(feature.peak_local_max(image, min_distance=1, exclude_border=False, threshold_abs=-5), [[2, 2]])
    expect_equal(feature.peak_local_max(image[2:] + 9, min_distance=1, exclude_border=False), [[0, 2]])
