"""Sort a table that has a masked column of byte strings."""

from astropy.table import MaskedColumn, Table
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    table = Table([[2, 1, 3], MaskedColumn([b"a", b"b", b"c"], mask=[True, False, False])], names=["key", "name"])
    table.sort("key")
    expect_equal(table["name"].mask, [False, True, False], "as the mask")
