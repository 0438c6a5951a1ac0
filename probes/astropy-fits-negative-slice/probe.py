"""Assign to the last two rows of a FITS table."""

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal


def rows(values):
    return fits.BinTableHDU.from_columns([fits.Column(name="x", format="J", array=np.array(values))]).data


def probe():
    # type: () -> None
    data, new = rows([1, 2, 3, 4]), rows([8, 9])
    data[-2:] = [new[0], new[1]]
    expect_equal(data["x"], [1, 2, 8, 9])
