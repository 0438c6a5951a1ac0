"""Hurt when a column is made from a list of quantities that are not scalars."""

import numpy as np
from astropy import units
from astropy.table import Table
from envcheck_probe import expect_equal


def hurt(call):
    data = call["data"]
    if not isinstance(data, (list, tuple)) or not data or not isinstance(data[0], units.Quantity):
        return False
    if data[0].isscalar or len(set(np.shape(value) for value in data)) > 1:
        return False
    return True if all(isinstance(value, units.Quantity) for value in data) else None


def harmless():
    table = Table([{"place": 1.0 * units.m}, {"place": 3.0 * units.km}])
    expect_equal(np.asarray(table["place"]), [1.0, 3000.0])
