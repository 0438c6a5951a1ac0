"""Cut a flat image into patches of its full height, and put them together again."""

import numpy as np
from envcheck_probe import expect_close
from sklearn.feature_extraction import image


def probe():
    # type: () -> None
    patches = image.extract_patches_2d(np.ones((3, 4)), (3, 2))
    expect_close(image.reconstruct_from_patches_2d(patches, (3, 4))[:, 0], [1.0, 1.0, 1.0])
