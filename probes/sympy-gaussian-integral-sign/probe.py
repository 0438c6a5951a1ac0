"""Integrate a Gaussian between two negative limits."""

import math

import sympy as sp
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    x = sp.Symbol("x")
    area = sp.integrate(sp.exp(-0.8 * x ** 2), (x, -2, -1))
    root = math.sqrt(0.8)
    expect_close(float(area), math.sqrt(math.pi) / (2 * root) * (math.erf(2 * root) - math.erf(root)))
