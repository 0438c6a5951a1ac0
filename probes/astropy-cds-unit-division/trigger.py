"""Hurt when a unit is divided twice outside brackets, or twice inside one pair."""

import re

from astropy import units
from envcheck_probe import expect_equal


def hurt(call):
    text = call["s"] if isinstance(call["s"], str) else call["s"].decode("ascii")
    divisions = [0]
    for character in text:
        if character in "([":
            divisions.append(0)
        elif character in ")]":
            divisions.pop()
        elif character == "/":
            divisions[-1] += 1
            if divisions[-1] > 1:
                return True
    # A product after a division can be read in two ways.
    return None if re.search(r"/.*\.\D", text) else False


def harmless():
    expect_equal(units.Unit("km/s", format="cds") == units.km / units.s, True)
    expect_equal(units.Unit("km.s-1.Mpc-1", format="cds") == units.km / units.s / units.Mpc, True)
