"""Hurt whenever the derivatives are taken anywhere but at the centre."""

import numpy as np
from astropy.modeling import models
from envcheck_probe import expect_close


def hurt(call):
    return bool(np.any(call["x"] != call["x_0"]))


def harmless():
    expect_close([part[0] for part in models.Lorentz1D.fit_deriv(np.array([0.0]), 1.0, 0.0, 2.0)], [1.0, 0.0, 0.0])
