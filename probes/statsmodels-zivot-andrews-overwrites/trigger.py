"""Hurt when the series is the caller's own float64 memory, so that no copy is made before it is scaled."""

import numpy as np
from envcheck_probe import expect_equal
from statsmodels.tsa import stattools


def hurt(call):
    values = stattools.array_like(call["x"], "x")
    if not np.may_share_memory(values, np.asarray(call["x"])):
        return False
    return bool(abs(np.linalg.norm(values) - 1) > 1e-12)


def harmless():
    values = [step * step % 17 for step in range(40)]
    for series in ([float(value) for value in values], np.array(values)):
        stattools.zivot_andrews(series, maxlag=1, autolag=None)
        expect_equal(series, values)
