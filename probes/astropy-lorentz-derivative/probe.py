"""Take the derivatives by which a Lorentzian is fitted."""

import numpy as np
from astropy.modeling import models
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    found = models.Lorentz1D.fit_deriv(np.array([1.0]), 1.0, 0.0, 2.0)
    expect_close([part[0] for part in found], [0.5, 0.5, 0.25], unit="(amplitude, x_0, fwhm)")
