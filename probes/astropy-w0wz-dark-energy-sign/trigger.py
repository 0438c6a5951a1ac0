"""Hurt when a model is made whose `wz` is not 0."""

import sys

from astropy import cosmology
from envcheck_probe import expect_close


def hurt(call):
    if not isinstance(call["self"], cosmology.w0wzCDM):
        return False
    # A class whose name starts in lower case cannot be watched, so `wz` is read from the caller of its base.
    frame = sys._getframe()
    while frame.f_code.co_name != "__init__" or "wz" not in frame.f_code.co_varnames:
        frame = frame.f_back
    return bool(frame.f_locals["wz"] != 0)


def harmless():
    model = cosmology.w0wzCDM(H0=70, Om0=0.3, Ode0=0.7, w0=-0.5, wz=0.0)
    expect_close(float(model.de_density_scale(1.0)), 2**1.5)
