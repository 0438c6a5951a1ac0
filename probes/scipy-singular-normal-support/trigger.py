"""Hurt when the covariance is singular, and a point lies clearly off the subspace that it spans."""

import math

import numpy as np
from envcheck_probe import expect_close
from scipy import stats


def hurt(call):
    whitening = call["prec_U"]
    if call["rank"] == len(whitening):
        return False
    lengths = np.linalg.norm(whitening, axis=0)
    basis = whitening[:, lengths > 0] / lengths[lengths > 0]
    offsets = call["x"] - call["mean"]
    away = np.linalg.norm(offsets - np.dot(np.dot(offsets, basis), basis.T), axis=-1)
    spread = 1 / lengths[lengths > 0].min()
    if np.any(away > 1e-3 * spread * max(1.0, spread)):
        return True
    return False if np.all(away <= 1e-12 * spread) else None


def harmless():
    density = stats.multivariate_normal.pdf([0.0, 0.0], [0.0, 0.0], [[1.0, 0.0], [0.0, 0.0]], allow_singular=True)
    expect_close(density, (2 * math.pi) ** -0.5)
