"""Transform two float32 values whose sum needs more than 24 bits."""

import numpy as np
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    samples = np.array([16777216.0, 1.0], dtype=np.float32)
    expect_equal(float(np.fft.fft(samples)[0].real), 16777217.0)
