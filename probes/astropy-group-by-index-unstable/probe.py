"""Group an indexed table, and read the order of the rows in one group."""

import numpy as np
from astropy.table import Table
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    table = Table([np.arange(200) % 3, np.arange(200)], names=["key", "row"])
    table.add_index("key")
    expect_equal(table.group_by("key").groups[0]["row"], list(range(0, 200, 3)))
