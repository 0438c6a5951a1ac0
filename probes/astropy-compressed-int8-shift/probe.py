"""Write signed bytes to a compressed FITS image, and read them back."""

import io

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    try:
        image = fits.CompImageHDU(np.array([[0, 1], [2, 3]], dtype=np.int8))
    except KeyError:
        skip("this version cannot store signed bytes")
    buffer = io.BytesIO()
    fits.HDUList([fits.PrimaryHDU(), image]).writeto(buffer)
    with fits.open(io.BytesIO(buffer.getvalue())) as hdus:
        expect_equal(hdus[1].data, [[0, 1], [2, 3]])
