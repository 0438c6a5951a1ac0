"""Store fractions in an image as 32-bit floats."""

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    image = fits.ImageHDU(np.array([0.25, 0.75]))
    image.scale("float32")
    expect_equal(image.data, [0.25, 0.75])
