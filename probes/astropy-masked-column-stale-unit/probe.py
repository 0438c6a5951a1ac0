"""Convert a masked column from kilometres to metres, and then double it."""

from astropy.table import MaskedColumn
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    column = MaskedColumn([1.0, 2.0], name="length", unit="km")
    column.convert_unit_to("m")
    expect_equal(str((column * 2.0).unit), "m")
