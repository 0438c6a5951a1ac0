"""Hurt when masked bytes are assigned to a column of bytes."""

import numpy as np
from astropy.table import MaskedColumn, Table
from envcheck_probe import expect_equal


def hurt(call):
    value = call["value"]
    if call["self"].dtype.char != "S" or value is np.ma.masked or not isinstance(value, np.ma.MaskedArray):
        return False
    return value.dtype.char != "U" and bool(np.ma.is_masked(value))


def harmless():
    table = Table([[2, 1, 3], MaskedColumn([u"a", u"b", u"c"], mask=[True, False, False])], names=["key", "name"])
    table.sort("key")
    expect_equal(table["name"].mask, [False, True, False])
