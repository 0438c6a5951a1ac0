"""Hurt when neighbouring x values lie close together, and the fit changes with the unit of x."""

import numpy as np
from envcheck_probe import expect_close
from statsmodels.nonparametric.smoothers_lowess import lowess

MOST_POINTS = 1000


def hurt(call):
    x, y = np.asarray(call["exog"], dtype=float), np.asarray(call["endog"], dtype=float)
    is_valid = np.isfinite(x) & np.isfinite(y)
    x, y = x[is_valid], y[is_valid]
    count, ordered = min(max(int(call["frac"] * len(x) + 1e-10), 2), len(x)), np.sort(x)
    spans = ordered[count - 1 :] - ordered[: len(x) - count + 1]
    spans = spans[spans > 0]
    if not len(spans) or spans.min() > 1e-3:
        return False
    if len(x) > MOST_POINTS:
        return None
    # A power of two changes the unit without rounding.
    unit = 2.0 ** np.floor(np.log2(spans.min()))
    found, right = (lowess(y, x / by, call["frac"], call["it"], call["delta"] / by)[:, 1] for by in (1.0, unit))
    error = abs(found - right).max()
    if error <= 1e-9 * np.ptp(y) and call.get("xvals") is None:
        return False
    return True if error > 1e-3 * np.ptp(y) and spans.min() < 1e-5 else None


def harmless():
    steps = np.arange(20.0)
    for unit in (1.0, 1e-5):
        expect_close(lowess(steps, steps * unit, it=0)[[0, -1], 1], [0.0, 19.0], absolute=1e-4)
