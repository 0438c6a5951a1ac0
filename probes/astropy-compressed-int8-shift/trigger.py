"""Hurt when signed bytes are compressed for writing."""

import io

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal


def hurt(call):
    data = call["self"].data
    return data is not None and data.dtype == np.int8


def harmless():
    buffer = io.BytesIO()
    fits.HDUList([fits.PrimaryHDU(), fits.CompImageHDU(np.array([[0, 1], [2, 3]], dtype=np.uint8))]).writeto(buffer)
    with fits.open(io.BytesIO(buffer.getvalue())) as hdus:
        expect_equal(hdus[1].data, [[0, 1], [2, 3]])
