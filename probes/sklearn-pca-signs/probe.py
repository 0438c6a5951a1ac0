"""Project points whose outlier lies on the negative side of the main axis."""

import numpy as np
from envcheck_probe import expect_close
from sklearn.decomposition import PCA


def probe():
    # type: () -> None
    points = np.array([[-6.0, 0.0], [2.0, 1.0], [2.0, -1.0], [2.0, 0.0]])
    scores = PCA(n_components=1).fit_transform(points)[:, 0]
    expect_close(scores, [6.0, -2.0, -2.0, -2.0])
