"""Fit a tall system whose second singular value lies between the old cut-off and the new."""

import numpy as np
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    design = np.zeros((100, 2))
    design[0, 0] = 1.0
    design[1, 1] = 2e-15
    expect_close(np.linalg.lstsq(design, design.dot([1.0, 3.0]))[0], [1.0, 3.0])
