"""Compare the tilt of an exact diagonal with that of a nearly diagonal line."""

import numpy as np
from envcheck_probe import expect
from skimage import measure


def probe():
    # type: () -> None
    exact = np.eye(8, dtype=int)
    near = exact.copy()
    near[0, 1] = 1
    tilts = [measure.regionprops(image)[0].orientation for image in (exact, near)]
    expect(tilts[0] * tilts[1] > 0, "two tilts of one sign", "%.3f and %.3f" % tuple(tilts))
