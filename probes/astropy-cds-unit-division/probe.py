"""Parse the unit of the Hubble constant as catalogues write it."""

from astropy import units
from envcheck_probe import expect


def probe():
    # type: () -> None
    found = units.Unit("km/s/Mpc", format="cds")
    expect(found == units.km / units.s / units.Mpc, "km / (Mpc s)", str(found))
