"""Hurt when the imaginary part of the sample to compare with varies. `zscore` comes through here too."""

import numpy as np
from envcheck_probe import expect_close
from scipy import stats


def hurt(call):
    sample = np.asanyarray(call["compare"])
    if sample.dtype.kind != "c":
        return False
    if np.ma.is_masked(sample) or not np.isfinite(sample).all():
        return None
    if np.any(np.ptp(np.asarray(sample).imag, axis=call["axis"])):
        return True
    return None if sample.imag.any() else False


def harmless():
    expect_close(stats.zmap(np.array([2.0, 6.0]), np.array([2.0, -2.0])), [1.0, 3.0])
    expect_close(stats.zmap(np.array([2j, 6.0]), np.array([2.0, -2.0])), [1j, 3.0])
