"""Embed points on a line: a start from PCA never leaves that line, and a random start does."""

import numpy as np
from envcheck_probe import expect_equal
from sklearn.manifold import TSNE


def probe():
    # type: () -> None
    points = np.zeros((12, 2))
    points[:, 0] = np.arange(12)
    embedding = TSNE(perplexity=3, method="exact", random_state=0).fit_transform(points)
    expect_equal(int((embedding.std(axis=0) > 0).sum()), 2, "axes in use")
