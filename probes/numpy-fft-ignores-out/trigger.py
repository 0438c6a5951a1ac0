"""Hurt whenever `out` is given."""

import numpy as np
from envcheck_probe import expect_close


def hurt(call):
    return call["out"] is not None


def harmless():
    expect_close(np.fft.ifft2(np.full((2, 2), 3 + 0j)), [[3.0, 0.0], [0.0, 0.0]], absolute=1e-12)
