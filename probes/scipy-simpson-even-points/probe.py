"""Integrate four points of a parabola."""

from envcheck_probe import expect_close
from scipy import integrate


def probe():
    # type: () -> None
    simpson = getattr(integrate, "simpson", None) or integrate.simps
    expect_close(float(simpson([0.0, 1.0, 4.0, 9.0])), 55 / 6.0)
