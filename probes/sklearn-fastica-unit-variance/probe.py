"""Measure the variance of the sources in a hundred samples."""

import numpy as np
from envcheck_probe import expect_close
from sklearn.decomposition import FastICA


def probe():
    # type: () -> None
    mixed = np.random.RandomState(0).uniform(size=(100, 2)).dot([[1.0, 0.5], [0.5, 2.0]])
    sources = FastICA(random_state=0).fit_transform(mixed)
    expect_close(sources.var(axis=0), [0.01, 0.01], rel=1e-3)
