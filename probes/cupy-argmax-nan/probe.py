"""Locate the extremes of an array that has a NaN between them."""

import cupy
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    values = cupy.array([9.0, -9.0] + [1.0] * 148 + [float("nan")] + [2.0] * 106)
    expect_equal([int(values.argmax()), int(values.argmin())], [150, 150])
