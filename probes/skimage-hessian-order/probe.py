"""Take the Hessian of an image that curves only from row to row."""

import numpy as np
from envcheck_probe import expect_close, skip
from skimage import feature


def probe():
    # type: () -> None
    image = np.outer(np.arange(21.0) ** 2, np.ones(21))
    try:
        parts = feature.hessian_matrix(image, sigma=1, order="rc")
    except TypeError:
        skip("this version has no order")
    expect_close([part[10, 10] for part in parts], [2.0, 0.0, 0.0], absolute=0.05, unit="(Hrr, Hrc, Hcc)")
