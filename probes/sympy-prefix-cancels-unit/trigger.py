"""Hurt when the scale factors of a prefix and a unit cancel."""

from envcheck_probe import expect_equal
from sympy.physics import units


def hurt(call):
    other = call["other"]
    return isinstance(other, units.Quantity) and call["self"].scale_factor * other.scale_factor == 1


def harmless():
    expect_equal(int(units.convert_to(units.kilo * units.meter, units.meter) / units.meter), 1000)
