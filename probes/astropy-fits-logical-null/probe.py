"""Fill a new logical FITS column with True and False, and read the bytes written."""

import io

from astropy.io import fits
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    table = fits.BinTableHDU.from_columns([fits.Column(name="good", format="L")], nrows=2)
    table.data["good"][:] = [True, False]
    buffer = io.BytesIO()
    table.writeto(buffer)
    expect_equal(repr(buffer.getvalue()[-2880:][:2]), repr(b"TF"))
