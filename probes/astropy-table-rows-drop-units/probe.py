"""Build a table from rows whose cells are vectors with a unit."""

import numpy as np
from astropy import units
from astropy.table import Table
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    table = Table([{"place": [1.0, 2.0] * units.m}, {"place": [3.0, 4.0] * units.km}])
    expect_equal(np.asarray(table["place"])[1], [3000.0, 4000.0], "m")
