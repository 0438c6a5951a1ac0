"""Filter a flat image whose border is padded with the same value."""

import numpy as np
from envcheck_probe import expect_close, require, skip
from skimage import filters


def probe():
    # type: () -> None
    try:
        edges = require(filters, "sobel")(np.ones((5, 5)), mode="constant", cval=1.0)
    except TypeError:
        skip("this version has no cval")
    expect_close(edges.max(), 0.0, absolute=1e-9, unit="as the strongest edge")
