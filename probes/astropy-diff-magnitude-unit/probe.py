"""Take the difference of two AB magnitudes, which is a plain magnitude."""

import numpy as np
from astropy import units
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    try:
        found = np.diff([10.0, 12.0] * units.ABmag)
    except units.UnitsError:
        skip("this version has no diff for magnitudes")
    expect_equal(str(found.unit), "mag")
