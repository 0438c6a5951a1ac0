"""Read a distortion table at its reference pixel."""

import numpy as np
from astropy import wcs
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    ramp = np.tile(np.arange(10, dtype=np.float32), (10, 1))
    table = wcs.DistortionLookupTable(ramp, (3, 3), (100, 100), (50, 50))
    expect_close(table.get_offset(100, 100), 2.0, rel=1e-6)
