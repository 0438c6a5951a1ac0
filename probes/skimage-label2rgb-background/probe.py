"""Give each of two regions its mean colour."""

import numpy as np
from envcheck_probe import expect_close
from skimage.color import label2rgb


def probe():
    # type: () -> None
    image = np.full((1, 2, 3), 0.5)
    expect_close(label2rgb(np.array([[0, 1]]), image, kind="avg")[0, :, 0], [0.5, 0.5])
