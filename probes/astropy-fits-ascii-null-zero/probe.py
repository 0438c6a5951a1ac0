"""Read an ASCII FITS table in which a floating-point cell holds the null marker."""

import io

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    column = fits.Column(name="x", format="F6.1", null="NULL", array=np.array([1.5, 77.5]))
    buffer = io.BytesIO()
    fits.TableHDU.from_columns([column]).writeto(buffer)
    with fits.open(io.BytesIO(buffer.getvalue().replace(b"  77.5", b"NULL  "))) as hdus:
        expect_equal(hdus[1].data["x"], [1.5, float("nan")])
