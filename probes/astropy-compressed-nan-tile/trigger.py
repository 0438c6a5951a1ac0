"""Hurt when an image with NaN is compressed, and a trial with the same settings does not bring each NaN back."""

import io

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_close

LARGE = 1000000


def written_and_read(image):
    buffer = io.BytesIO()
    fits.HDUList([fits.PrimaryHDU(), image]).writeto(buffer)
    with fits.open(io.BytesIO(buffer.getvalue())) as hdus:
        return np.array(hdus[1].data)


def hurt(call):
    data, header = call["self"].data, call["self"]._header
    if data.dtype.kind != "f" or not np.isnan(data).any():
        return False
    if data.size > LARGE:
        return None
    settings = {header[key]: header["ZVAL" + key[5:]] for key in header if key.startswith("ZNAME")}
    trial = fits.CompImageHDU(
        data.copy(),
        compression_type=header["ZCMPTYPE"],
        tile_size=[header["ZTILE%d" % (axis + 1)] for axis in range(data.ndim)],
        quantize_level=settings.get("NOISEBIT", 16.0),
        quantize_method={"SUBTRACTIVE_DITHER_1": 1, "SUBTRACTIVE_DITHER_2": 2}.get(header.get("ZQUANTIZ"), -1),
    )
    return bool((np.isnan(written_and_read(trial)) != np.isnan(data)).any())


def harmless():
    image = np.sin(np.arange(64.0)).reshape(4, 16)
    expect_close(written_and_read(fits.CompImageHDU(image)), image, absolute=0.1)
