"""Hurt when no unit is named, and degrees are written with the separators of hours or hours with those of degrees."""

import numpy as np
from astropy import units
from astropy.coordinates import Angle
from envcheck_probe import expect_equal


def hurt(call):
    angle = call["self"]
    if call["sep"] not in ("hms", "dms") or call["unit"] is not None or call["decimal"]:
        return False
    if angle.unit == (units.hourangle if call["sep"] == "hms" else units.deg):
        return False
    return bool(np.nan_to_num(angle.value).any()) if angle.unit in (units.deg, units.hourangle) else None


def harmless():
    expect_equal(str(Angle(15, "deg").to_string(unit="hourangle", sep="hms")), "1h00m00s")
    expect_equal(str(Angle(1, "hourangle").to_string(sep="hms")), "1h00m00s")
