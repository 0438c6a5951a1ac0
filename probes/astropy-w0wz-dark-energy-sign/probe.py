"""Scale the density of a dark energy whose equation of state changes with redshift."""

import math

from astropy import cosmology
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    model = cosmology.w0wzCDM(H0=70, Om0=0.3, Ode0=0.7, w0=-1.0, wz=0.5)
    # The density grows as (1 + z) ** (3 * (1 + w0 - wz)) * exp(3 * wz * z).
    expect_close(float(model.de_density_scale(1.0)), 2**-1.5 * math.exp(1.5))
