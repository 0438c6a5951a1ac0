"""Hurt when a table that was made in memory is written with a false cell whose byte is still null."""

import io

import numpy as np
from astropy.io import fits
from envcheck_probe import expect_equal


def hurt(call):
    rows = call["self"]
    for column in rows._coldefs:
        if column.format.format != "L" or column.name not in rows._converted:
            continue
        stored = np.asarray(rows)[column.name]
        if ((stored == 0) & ~np.asarray(rows._converted[column.name], dtype=bool).reshape(stored.shape)).any():
            # A null that was read from a file, or that pads a short array, may be meant.
            return None if rows._heapoffset or stored.any() else True
    return False


def harmless():
    table = fits.BinTableHDU.from_columns([fits.Column(name="good", format="L", array=np.array([True, False]))])
    buffer = io.BytesIO()
    table.writeto(buffer)
    expect_equal(repr(buffer.getvalue()[-2880:][:2]), repr(b"TF"))
