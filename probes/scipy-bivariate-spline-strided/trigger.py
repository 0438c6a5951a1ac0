"""Hurt when an array reaches the fit without being copied, as one of float64 does, and is not contiguous."""

import numpy as np
from envcheck_probe import expect_close
from scipy import interpolate


def hurt(call):
    # The least-squares fit, which is the one with knots, copies its weights.
    names = "xyz" if "tx" in call or call["w"] is None else "xyzw"
    return any(not np.asarray(call[name], dtype=np.float64).flags.c_contiguous for name in names)


def harmless():
    table = np.array([[x, y, 2 * x + 3 * y] for x in range(5) for y in range(5)])
    for x, y, z in (table.T, np.ascontiguousarray(table.T, dtype=float)):
        expect_close(interpolate.SmoothBivariateSpline(x, y, z, kx=1, ky=1, s=1e6)(1.5, 2.5), [[10.5]], rel=1e-6)
