"""Hurt when a floating-point column of an ASCII table has a cell that is blank or holds the null marker."""

import io

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal


def hurt(call):
    column = call["column"]
    if column.format.format not in "FED":
        return False
    cells = np.char.strip(np.asarray(call["field"]))
    marker = str(column.null).strip().encode("ascii")[: column.format.width]
    return bool(((cells == marker) | (cells == b"")).any())


def harmless():
    column = fits.Column(name="x", format="F6.1", null="NULL", array=np.array([1.5, 0.0]))
    buffer = io.BytesIO()
    fits.TableHDU.from_columns([column]).writeto(buffer)
    with fits.open(io.BytesIO(buffer.getvalue())) as hdus:
        expect_equal(hdus[1].data["x"], [1.5, 0.0])
