"""Cluster a grid of small squares, which one start often gets wrong and the best of ten does not."""

import numpy as np
from envcheck_probe import expect_close
from sklearn.cluster import KMeans


def probe():
    # type: () -> None
    steps, corners = (0.0, 7.0, 14.0), (-1.0, 1.0)
    points = np.array([[x + dx, y + dy] for x in steps for y in steps for dx in corners for dy in corners])
    worst = max(KMeans(n_clusters=9, random_state=seed).fit(points).inertia_ for seed in range(25))
    # Each of the 36 points lies at a squared distance of 2 from the centre of its square.
    expect_close(float(worst), 72.0, rel=1e-6)
