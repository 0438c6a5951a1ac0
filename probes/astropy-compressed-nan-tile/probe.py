"""Compress an image with one missing pixel, and count the missing pixels read back."""

import io

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    image = np.sin(np.arange(64.0)).reshape(4, 16)
    image[1, 1] = np.nan
    buffer = io.BytesIO()
    fits.HDUList([fits.PrimaryHDU(), fits.CompImageHDU(image)]).writeto(buffer)
    with fits.open(io.BytesIO(buffer.getvalue())) as hdus:
        expect_equal(np.isnan(hdus[1].data).sum(), 1, "missing pixels")
