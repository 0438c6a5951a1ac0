"""Multiply the prefix milli by a watt."""

from envcheck_probe import expect, require
from sympy.physics import units


def probe():
    # type: () -> None
    product = require(units, "milli") * require(units, "watt")
    expect(product != 1, "a thousandth of a watt", "the number 1")
