"""Shrink a label image with nearest-neighbour sampling, which must invent no label."""

import numpy as np
from envcheck_probe import expect_equal
from skimage import transform


def probe():
    # type: () -> None
    labels = np.zeros((16, 16), dtype=np.uint8)
    labels[:, 7:] = 100
    small = transform.resize(labels, (4, 4), order=0, preserve_range=True, mode="edge")
    expect_equal(np.unique(small), [0, 100], "as labels")
