"""Hurt when differences are taken of a logarithmic quantity that has a physical unit."""

import numpy as np
from astropy import units
from envcheck_probe import expect_equal


def hurt(call):
    unit = getattr(call["a"], "unit", None)
    return isinstance(unit, units.LogUnit) and call["n"] > 0 and unit.physical_unit != units.dimensionless_unscaled


def harmless():
    expect_equal(str(np.diff([10.0, 12.0] * units.mag).unit), "mag")
    expect_equal(str(np.diff([10.0, 12.0] * units.Jy).unit), "Jy")
