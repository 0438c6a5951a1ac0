"""Hurt when the unit counts as a length only through an enabled equivalency, and the velocity is not 0."""

import numpy as np
from astropy import coordinates, units
from envcheck_probe import expect_close


def hurt(call):
    unit = call["scoord"].unit
    if not unit.is_equivalent(units.m) or unit.is_equivalent(units.m, equivalencies=None):
        return False
    return bool(np.any(call["velocity"].value))


def harmless():
    speed = 0.6 * 299792.458 * units.km / units.s
    expect_close(coordinates.SpectralCoord(100 * units.GHz, radial_velocity=speed).to_rest().value, 200.0)
    with units.set_enabled_equivalencies(units.spectral()):
        expect_close(coordinates.SpectralCoord(100 * units.nm, radial_velocity=speed).to_rest().value, 50.0)
