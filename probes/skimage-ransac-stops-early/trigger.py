"""Hurt when the chance of drawing only inliers is so small that 1 minus it rounds to 1."""

import numpy as np
from envcheck_probe import expect_equal
from skimage import measure


def hurt(call):
    if not call["probability"] or not call["n_inliers"]:
        return False
    return 1 - (call["n_inliers"] / float(call["n_samples"])) ** call["min_samples"] == 1


def harmless():
    points = np.array([[step, 2.0 * step] for step in range(20)])
    expect_equal(measure.ransac(points, measure.LineModelND, 2, 0.5)[1].sum(), 20)
