"""Hurt when an interval or the Ljung-Box statistic is asked for, and NaNs are left out of the series."""

import numpy as np
from envcheck_probe import expect_close
from statsmodels.tsa import stattools


def hurt(call):
    if call["missing"].lower() not in ("drop", "conservative") or not (call["alpha"] or call["qstat"]):
        return False
    return bool(np.isnan(np.asarray(call["x"], dtype=float)).any())


def harmless():
    low, high = stattools.acf(np.sin(np.arange(16.0)), nlags=1, alpha=0.05, fft=False, missing="drop")[1][1]
    expect_close((high - low) / 2, 1.959964 / 4, rel=1e-5)
    expect_close(stattools.acf(np.array([1.0, -1.0, np.nan]), nlags=1, fft=False, missing="drop"), [1.0, -0.5])
