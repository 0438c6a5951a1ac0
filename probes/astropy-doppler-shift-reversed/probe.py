"""Move a redshifted frequency to its rest frame while spectral equivalencies are on."""

from astropy import coordinates, units
from envcheck_probe import expect_close, require


def probe():
    # type: () -> None
    line = require(coordinates, "SpectralCoord")(100 * units.GHz, radial_velocity=0.6 * 299792.458 * units.km / units.s)
    with units.set_enabled_equivalencies(units.spectral()):
        rest = line.to_rest()
    expect_close(rest.to_value(units.GHz), 200.0, unit="GHz")
