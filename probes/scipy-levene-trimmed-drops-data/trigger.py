"""Hurt when a sample is long enough to lose a value to the trim."""

import numpy as np
from envcheck_probe import expect_close
from scipy import stats


def hurt(call):
    if call.get("center") != "trimmed":
        return False
    samples = call.get("samples") or call["args"]
    if any(np.ndim(sample) != 1 for sample in samples):
        return None
    return any(int(call.get("proportiontocut", 0.05) * len(sample)) > 0 for sample in samples)


def harmless():
    expect_close(float(stats.levene([1.0, 2, 3], [4.0, 5, 6], center="trimmed")[0]), 0.0, absolute=1e-12)
