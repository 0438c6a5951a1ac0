"""Find the weighted centre of a square on a grid with a spacing of 2."""

import numpy as np
from envcheck_probe import expect_close, skip
from skimage import measure


def probe():
    # type: () -> None
    labels = np.zeros((8, 8), dtype=int)
    labels[3:6, 4:7] = 1
    try:
        region = measure.regionprops(labels, labels.astype(float), spacing=(2.0, 2.0))[0]
    except TypeError:
        skip("this version has no spacing")
    expect_close(region.centroid_weighted, [8.0, 10.0])
