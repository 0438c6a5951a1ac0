"""Hurt when the image is a boolean array from which the first round of thinning removes a pixel."""

import numpy as np
from envcheck_probe import expect_equal
from skimage import morphology

MOST_PIXELS = 1000000


def hurt(call):
    image = np.asarray(call["image"])
    if image.dtype != bool or not np.may_share_memory(image, np.asarray(call["image"])):
        return False
    if image.size > MOST_PIXELS:
        return None
    return not np.array_equal(morphology.thin(image.copy(), 1), image)


def harmless():
    for image, count in ((np.ones((5, 5), dtype=np.uint8), 25), (np.eye(5, dtype=bool), 5)):
        morphology.thin(image)
        expect_equal(image.sum(), count)
