"""Look up one pixel through a distorted WCS and through a slice of it."""

import numpy as np
from astropy import wcs
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    full = wcs.WCS(naxis=2)
    ramp = np.tile(np.arange(20, dtype=np.float32), (20, 1))
    full.cpdis1 = wcs.DistortionLookupTable(ramp, (1, 1), (1, 1), (1, 1))
    full.cpdis2 = wcs.DistortionLookupTable(ramp * 0, (1, 1), (1, 1), (1, 1))
    expect_close(full[:, 5:].all_pix2world([[3, 3]], 0), full.all_pix2world([[8, 3]], 0))
