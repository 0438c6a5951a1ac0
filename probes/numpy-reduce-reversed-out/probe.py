"""Take column minima of a flipped array into a flipped output."""

import numpy as np
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    flipped = np.arange(6.0).reshape(2, 3)[::-1, ::-1]
    expect_equal(np.minimum.reduce(flipped, axis=0, out=np.empty(3)[::-1]), [2.0, 1.0, 0.0])
