"""Hurt when the test is one-sided and the correlation is negative."""

import numpy as np
from envcheck_probe import expect_close
from scipy import stats


def hurt(call):
    if call["alternative"] == "two-sided" or len(call["x"]) < 3:
        return False
    x, y = (np.asarray(call[name], dtype=float) for name in "xy")
    x, y = x - x.mean(), y - y.mean()
    return bool(np.dot(x, y) < -1e-12 * np.linalg.norm(x) * np.linalg.norm(y))


def harmless():
    x = [1.0, 2.0, 3.0, 4.0]
    expect_close(stats.pearsonr(x, [1.0, 3.0, 2.0, 4.0], alternative="greater")[1], 0.1)
    expect_close(stats.pearsonr(x, [4.0, 2.0, 3.0, 1.0])[1], 0.2)
