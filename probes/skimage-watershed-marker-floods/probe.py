"""Flood a valley from two markers, one of which sits on a ridge."""

import numpy as np
from envcheck_probe import expect_equal
from skimage import morphology, segmentation


def probe():
    # type: () -> None
    watershed = getattr(segmentation, "watershed", None) or morphology.watershed
    image = np.array([[0, 1, 2, 1, 0, 0, 9]])
    markers = np.array([[1, 0, 0, 0, 0, 0, 2]])
    expect_equal(watershed(image, markers)[0], [1, 1, 1, 1, 1, 1, 2])
