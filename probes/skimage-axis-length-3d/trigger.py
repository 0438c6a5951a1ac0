"""Hurt when an axis length is read from a region of three dimensions and more than one voxel."""

import numpy as np
from envcheck_probe import expect_close
from skimage import measure


def hurt(call):
    return call["self"]._ndim == 3 and call["self"].area > 1


def harmless():
    expect_close(measure.regionprops(np.ones((21, 5), dtype=int))[0].major_axis_length, 4 * (440 / 12.0) ** 0.5)
