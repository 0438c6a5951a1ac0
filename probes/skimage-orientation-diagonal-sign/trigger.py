"""Hurt when the orientation is read from a region that is stretched along a diagonal exactly."""

import math

import numpy as np
from envcheck_probe import expect_close
from skimage import measure


def hurt(call):
    if call["self"]._ndim != 2:
        return False
    (rows, mixed), (_, columns) = call["self"].inertia_tensor
    # A square or a disc has no direction, so either sign is right for it.
    return bool(rows == columns and abs(mixed) > 1e-9 * rows)


def harmless():
    near = np.eye(8, dtype=int)
    near[0, 1] = 1
    expect_close(measure.regionprops(near)[0].orientation, math.pi / 4, absolute=0.1)
    expect_close(measure.regionprops(np.ones((5, 2), dtype=int))[0].orientation, 0.0, absolute=1e-9)
