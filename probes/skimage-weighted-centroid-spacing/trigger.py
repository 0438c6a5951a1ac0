"""Hurt when the weighted centroid is read from a region that starts beyond 0 along an axis whose spacing is not 1."""

import numpy as np
from envcheck_probe import expect_close
from skimage import measure


def hurt(call):
    region = call["self"]
    return any(part.start and step != 1 for part, step in zip(region.slice, region._spacing))


def harmless():
    labels = np.zeros((8, 8), dtype=int)
    labels[0:3, 4:7] = 1
    expect_close(measure.regionprops(labels, labels * 1.0)[0].centroid_weighted, [1.0, 5.0])
    expect_close(measure.regionprops(labels, labels * 1.0, spacing=(2.0, 1.0))[0].centroid_weighted, [2.0, 5.0])
