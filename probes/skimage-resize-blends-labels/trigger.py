"""Hurt when an integer image is shrunk with `order=0`, and the blur that is applied unasked changes the result."""

import numpy as np
from envcheck_probe import expect_equal
from skimage import __version__, transform

MOST_PIXELS = 250000


def hurt(call):
    image, blur = np.asarray(call["image"]), call["anti_aliasing"]
    if call["order"] != 0 or image.dtype.kind not in "iu":
        return False
    if blur is not None:
        # In these releases the default is True, which looks like a blur that was asked for.
        return None if blur and __version__.startswith(("0.15.", "0.16.")) else False
    if all(new >= old for new, old in zip(call["output_shape"], image.shape)):
        return False
    if image.size > MOST_PIXELS or call["anti_aliasing_sigma"] is not None:
        return None
    options = {name: call[name] for name in ("output_shape", "order", "mode", "cval", "clip", "preserve_range")}
    found, right = (transform.resize(image, anti_aliasing=choice, **options) for choice in (None, False))
    return not np.allclose(found, right, rtol=1e-9, atol=0)


def harmless():
    labels = np.zeros((16, 16), dtype=np.uint8)
    labels[:, 7:] = 100
    options = {"order": 0, "preserve_range": True, "mode": "edge"}
    expect_equal(np.unique(transform.resize(labels, (4, 4), anti_aliasing=False, **options)), [0, 100])
    expect_equal(np.unique(transform.resize(labels, (32, 32), **options)), [0, 100])
