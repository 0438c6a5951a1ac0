"""Hurt when the window reaches further ahead than a one-dimensional input is long."""

import numpy as np
from envcheck_probe import expect_equal
from scipy import ndimage


def hurt(call):
    if np.ndim(call["input"]) != 1:
        return False
    footprint = np.ones(call["size"], bool) if call["footprint"] is None else np.asarray(call["footprint"], bool)
    length, origin = len(call["input"]), int(np.ravel(call["origin"])[0])
    if footprint.size // 2 + abs(origin) < length or not length:
        return False
    count, rank = int(footprint.sum()), call["rank"]
    if call["operation"] == "median":
        rank = count // 2
    elif call["operation"] == "percentile":
        rank = min(int(count * (rank + 100.0 if rank < 0 else rank) / 100.0), count - 1)
    if rank % count in (0, count - 1):
        return False  # The minimum and the maximum have filters of their own.
    if call["mode"] == "constant" and call["cval"] == 0:
        return None  # Where the output is left as zeros, those may be the right answer.
    # A window that only reaches the far end reads outside the input, which may or may not show.
    return True if (footprint.size - 1) // 2 - origin > length else None


def harmless():
    expect_equal(ndimage.median_filter(np.array([[6.5]]), size=9), [[6.5]])
    expect_equal(ndimage.rank_filter(np.array([6.5]), 0, size=9), [6.5])
    expect_equal(ndimage.median_filter(np.array([1.0, 9.0, 2.0, 3.0]), size=3), [1.0, 2.0, 3.0, 3.0])
