"""Select a range of an indexed table whose upper bound occurs three times."""

from astropy.table import Table
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    table = Table({"night": [1, 2, 2, 2, 3]})
    require(table, "add_index")("night")
    expect_equal(len(table.loc[1:2]), 4, "rows")
