"""Hurt when a `SkyCoord` lands elsewhere because its own attributes take the place of the frame's defaults."""

import numpy as np
from astropy import units
from astropy.coordinates import FK5, SkyCoord
from envcheck_probe import expect_close


def hurt(call):
    frame, other = call["self"], call["other"]
    if not isinstance(other, SkyCoord) or not other.size:
        return False
    names = [name for name in frame.frame_attributes if frame.is_frame_attr_default(name)]
    if all(getattr(other, name, None) is None or other.is_frame_attr_default(name) for name in names):
        return False
    if other.size > 10000:
        return None
    found, expected = [other.transform_to(frame, merge_attributes=merge).cartesian for merge in (True, False)]
    error = float(np.max((found - expected).norm() / expected.norm()))
    return True if error > 1e-6 else False if error < 1e-12 else None


def harmless():
    other = SkyCoord(0 * units.deg, 0 * units.deg, frame="fk5", equinox="J1950")
    expect_close(FK5(0 * units.deg, 0 * units.deg).separation(other.frame).deg, 50 * 50.3 / 3600, rel=0.01)
    expect_close(FK5(1 * units.deg, 0 * units.deg, equinox="J1950").separation(other).deg, 1.0)
