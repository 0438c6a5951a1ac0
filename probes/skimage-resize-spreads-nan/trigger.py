"""Hurt when the result is clipped, and the image has a NaN among its numbers. `rescale` calls this."""

import numpy as np
from envcheck_probe import expect_close
from skimage import transform


def hurt(call):
    image = np.asarray(call["image"])
    if not call["clip"] or image.dtype.kind != "f":
        return False
    is_missing = np.isnan(image)
    if not is_missing.any() or is_missing.all():
        return False
    # The spline filter of the higher orders spreads a NaN over the image in every release.
    return True if call["order"] in (None, 0, 1) else None


def harmless():
    image = np.ones((8, 8))
    expect_close(transform.resize(image, (16, 16))[-1, -1], 1.0)
    image[0, 0] = np.nan
    expect_close(transform.resize(image, (16, 16), clip=False)[-1, -1], 1.0)
