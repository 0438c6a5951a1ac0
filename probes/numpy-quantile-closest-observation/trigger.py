"""Hurt when a quantile falls exactly halfway between two observations that differ."""

import sys

import numpy as np
from envcheck_probe import expect_equal

NAMES = ("quantile", "percentile", "nanquantile", "nanpercentile")
MOST_VALUES = 100000


def hurt(call):
    if (call.get("interpolation") or call["method"]) != "closest_observation":
        return False
    name, values = watched_name(), np.asarray(call["a"])
    if name is None or values.size > MOST_VALUES or values.dtype.kind not in "iuf":
        return None
    levels = np.ravel(np.true_divide(call["q"], 100) if name.endswith("percentile") else call["q"])
    axes = list(range(values.ndim) if call["axis"] is None else np.atleast_1d(call["axis"]))
    length = int(np.prod([values.shape[axis] for axis in axes]))
    rows = np.sort(np.moveaxis(values, axes, range(-len(axes), 0)).reshape(-1, length))
    counts = (rows == rows).sum(axis=1)
    for count in np.unique(counts) if name.startswith("nan") else [length]:
        places = int(count) * levels - 1 - 0.5
        below = places[(places >= 0) & (places == np.floor(places))].astype(int)
        chosen = rows[counts == count]
        if (chosen[:, below] != chosen[:, below + 1]).any():
            return True
    return False


def watched_name():
    """The four functions have the same parameters, so only the running frame shows which was called."""
    frame = sys._getframe()
    while frame is not None and frame.f_code.co_name not in NAMES:
        frame = frame.f_back
    return frame and frame.f_code.co_name


def harmless():
    expect_equal(np.quantile([10, 20, 30, 40, 50], 0.5), 30)
    expect_equal(np.quantile([10, 20, 30, 40], 0.5, method="closest_observation"), 20)
    expect_equal(np.quantile([10, 20, 20, 40, 50], 0.5, method="closest_observation"), 20)
    expect_equal(np.percentile([10, 20, 30, 40, 50], 0.5, method="closest_observation"), 10)
