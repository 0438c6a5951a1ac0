"""Hurt when a slice moves the origin or takes steps along an axis on which a distortion table varies."""

import numpy as np
from astropy import wcs
from envcheck_probe import expect_close


def hurt(call):
    full, view = call["self"], call["view"]
    tables = [table for table in (full.cpdis1, full.cpdis2, full.det2im1, full.det2im2) if table is not None]
    view = view if hasattr(view, "__len__") else [view]
    # With an integer in it, the slice wraps the full WCS and does not copy it.
    if not tables or not all(isinstance(part, slice) for part in view):
        return False
    for place, part in enumerate(view):
        axis = place if call["numpy_order"] else full.wcs.naxis - 1 - place
        if (part.start or part.step not in (None, 1)) and any(np.ptp(table.data, axis).any() for table in tables):
            return True
    return False


def harmless():
    full = wcs.WCS(naxis=2)
    ramp = np.tile(np.arange(20, dtype=np.float32), (20, 1))
    full.cpdis1 = wcs.DistortionLookupTable(ramp, (1, 1), (1, 1), (1, 1))
    full.cpdis2 = wcs.DistortionLookupTable(ramp * 0, (1, 1), (1, 1), (1, 1))
    expect_close(full[5:, :10].all_pix2world([[3, 3]], 0), full.all_pix2world([[3, 8]], 0))
