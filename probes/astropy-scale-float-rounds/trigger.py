"""Hurt when an image is scaled to another floating-point type, and its scaled values are not whole."""

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal


def hurt(call):
    image = call["self"]
    target = np.dtype(call["type"] or fits.BITPIX2DTYPE[image._bitpix])
    if target.kind != "f" or image.data is None:
        return False
    if not isinstance(image.data, np.ndarray):
        return None
    scale, zero = call["bscale"], call["bzero"]
    if scale is None and zero is None and call["option"] == "old":
        scale, zero = image._orig_bscale, image._orig_bzero
    values = image.data - np.array(zero).astype(image.data.dtype) if zero else image.data
    values = np.true_divide(values, scale) if scale and scale != 1 else values
    if values.dtype.type == target.type:
        return False
    values = values[np.isfinite(values)].astype(target)
    return bool((values != np.around(values)).any())


def harmless():
    image = fits.ImageHDU(np.array([0.25, 0.75]))
    image.scale("float64")
    expect_equal(image.data, [0.25, 0.75])
    image.scale("int16", bscale=0.25)
    expect_equal(image.data, [1, 3])
