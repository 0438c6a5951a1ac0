"""Hurt when the image is to be padded with a constant other than 0."""

import numpy as np
from envcheck_probe import expect_close
from skimage import filters


def hurt(call):
    if call.get("mode") != "constant" or call["cval"] == 0:
        return False
    # A mask blanks the outermost pixels, which hides the fault from all but the wider kernel of `farid`.
    return True if call["mask"] is None else None


def harmless():
    expect_close(filters.sobel(np.ones((5, 5)), cval=1.0).max(), 0.0, absolute=1e-9)
    expect_close(filters.sobel(np.zeros((5, 5)), mode="constant").max(), 0.0, absolute=1e-9)
