"""Hurt when the footprint is not its own mirror image, and the image is not flat."""

import numpy as np
from envcheck_probe import expect_equal
from skimage import morphology


def hurt(call):
    footprint = call.get("selem") if call.get("footprint") is None else call["footprint"]
    if footprint is None:
        return False
    if isinstance(footprint, (tuple, list)) and isinstance(footprint[0], tuple):
        return False if all(is_mirrored(part) and is_centred(part) for part, _ in footprint) else None
    if is_mirrored(footprint):
        return False if is_centred(footprint) else None
    return bool(np.min(call["image"]) != np.max(call["image"]))


def is_mirrored(footprint):
    cells = np.ravel(footprint) != 0
    return np.array_equal(cells, cells[::-1])


def is_centred(footprint):
    """A side of even length has no middle, which these releases make up for only in two dimensions."""
    return np.ndim(footprint) == 2 or all(length % 2 for length in np.shape(footprint))


def harmless():
    image = np.zeros((7, 7), dtype=np.uint8)
    image[3, 3] = 1
    for footprint in (None, np.eye(3, dtype=np.uint8), np.ones((2, 2), dtype=np.uint8)):
        expect_equal(morphology.closing(image, footprint), image)
