"""Hurt when the gain takes the brightest pixel of an 8-bit image beyond white."""

import numpy as np
from envcheck_probe import expect_close
from skimage import exposure


def hurt(call):
    image = call["image"]
    if call["gain"] <= 1 or image.dtype.kind not in "iu" or not image.size:
        return False
    white = float(np.iinfo(image.dtype).max)
    if (image.max() / white) ** call["gamma"] * white * call["gain"] < white + 1:
        return False
    # Wider integers overflow as well, but the release that fixes this fault does not help them.
    return True if image.dtype == np.uint8 else None


def harmless():
    expect_close(exposure.adjust_gamma(np.array([[100]], dtype=np.uint8), 1, gain=2), [[200]], absolute=1)
    expect_close(exposure.adjust_gamma(np.array([[0.75]]), 1, gain=2), [[1.5]])
