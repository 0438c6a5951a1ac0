"""Measure from the equinox of 2000 to that of 1950, given as a SkyCoord."""

from astropy import units
from astropy.coordinates import FK5, SkyCoord
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    frame = FK5(0 * units.deg, 0 * units.deg)
    other = SkyCoord(0 * units.deg, 0 * units.deg, frame="fk5", equinox="J1950")
    # Precession moves the equinox by 50.3 arcseconds a year.
    expect_close(frame.separation(other).deg, 50 * 50.3 / 3600, rel=0.01, unit="degrees")
