"""Hurt when fractional weights make a Yule distance differ from its definition."""

import numpy as np
from envcheck_probe import expect_close
from scipy.spatial import distance

MOST_WORK = 1000000


def hurt(call):
    metric, weights = call["metric"], call.get("w")
    if weights is None or not isinstance(metric, str) or metric.lower() != "yule":
        return False
    weights = np.asarray(weights, dtype=float)
    if (weights == np.floor(weights)).all():
        return False
    left, right = (np.asarray(call["X"] if "X" in call else call[name]) for name in ("XA", "XB"))
    if left.size * len(right) > MOST_WORK:
        return None
    found = distance.cdist(left, right, "yule", w=weights)
    left, right = left != 0, right != 0
    unlike = np.dot(left * weights, ~right.T) * np.dot(~left * weights, right.T)
    alike = np.dot(left * weights, right.T) * np.dot(~left * weights, ~right.T)
    return not np.allclose(found, 2 * unlike / (alike + unlike + (unlike == 0)), rtol=1e-6, atol=0)


def harmless():
    left, right = [[1, 1, 0, 0]], [[1, 0, 1, 0]]
    expect_close(distance.cdist(left, right, "yule", w=np.array([5.0, 3.0, 3.0, 1.0])), [[18 / 14.0]])
    expect_close(distance.cdist(left, right, "cityblock", w=np.array([2.5, 1.5, 1.5, 0.5])), [[3.0]])
