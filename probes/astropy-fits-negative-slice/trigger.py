"""Hurt when a negative bound makes the assignment reach other rows than the slice names."""

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal


def hurt(call):
    rows, key = call["self"], call["key"]
    if not isinstance(key, slice) or rows._coldefs is None or min(key.start or 0, key.stop or 0) >= 0:
        return False
    start, count = max(0, key.start or 0), len(call["value"])
    written = range(start, min(max(0, min(len(rows), key.stop or len(rows))), start + count))
    return written != range(*key.indices(len(rows)))[:count]


def harmless():
    data = fits.BinTableHDU.from_columns([fits.Column(name="x", format="J", array=np.array([1, 2, 3, 4]))]).data
    data[1:3] = [(8,), (9,)]
    data[-1] = (7,)
    expect_equal(data["x"], [1, 8, 9, 7])
