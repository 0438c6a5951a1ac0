"""Hurt when a step function is evaluated beyond the end that it continues, and the value there is not the extreme."""

import numpy as np
from envcheck_probe import expect_close, expect_equal
from scipy import interpolate


def hurt(call):
    steps = call["self"]
    kind = getattr(steps, "_kind", None)
    if kind not in ("previous", "next") or not isinstance(steps.fill_value, tuple):
        return False
    # By now, "extrapolate" has been replaced with a pair of NaN and the extreme.
    points = np.asarray(call["x"])
    if kind == "previous":
        blank, fill = steps.fill_value
        is_beyond, end, extreme = points > steps.x[-1], -1, np.max
    else:
        fill, blank = steps.fill_value
        is_beyond, end, extreme = points < steps.x[0], 0, np.min
    if blank is not np.nan or not is_beyond.any():
        return False
    if not np.array_equal(fill, extreme(steps.y, axis=steps.axis), equal_nan=True):
        return False
    return not np.array_equal(fill, steps.y.take(end, axis=steps.axis), equal_nan=True)


def harmless():
    x = [1.0, 2.0, 3.0]
    expect_equal(interpolate.interp1d(x, [10.0, 80.0, 30.0], "previous", fill_value="extrapolate")(2.5), 80.0)
    expect_equal(interpolate.interp1d(x, [10.0, 20.0, 30.0], "previous", fill_value="extrapolate")(9.0), 30.0)
    expect_close(interpolate.interp1d(x, [10.0, 80.0, 30.0], fill_value="extrapolate")(4.0), -20.0)
