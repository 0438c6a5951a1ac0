"""Take the confidence band of an autocorrelation from 16 values and 48 missing ones."""

import numpy as np
from envcheck_probe import expect_close
from statsmodels.tsa import stattools


def probe():
    # type: () -> None
    series = np.concatenate([np.sin(np.arange(16.0)), np.full(48, np.nan)])
    result = stattools.acf(series, nlags=1, alpha=0.05, fft=False, missing="conservative")
    low, high = result[1][1]
    expect_close((high - low) / 2, 1.959964 / 4, rel=1e-5, unit="either side")
