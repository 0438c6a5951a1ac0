"""Hurt when `q` is of an integer type, so that its position is used as an index without being clipped."""

import numpy as np
from envcheck_probe import expect_equal


def hurt(call):
    method, levels = call.get("interpolation") or call["method"], np.asarray(call["q"])
    if method not in ("weibull", "interpolated_inverted_cdf") or levels.dtype.kind not in "iu":
        return False
    if method == "weibull" and (levels == 1).any():
        return True  # The position is one past the end, and the call raises.
    if not (levels == 0).any():
        return False
    values = np.asarray(call["a"])
    if (values != values).any():
        return None
    return bool(np.any(values.min(axis=call["axis"]) != values.max(axis=call["axis"])))


def harmless():
    expect_equal(np.quantile([10, 20, 30], 0.0, method="weibull"), 10)
    expect_equal(np.quantile([10, 20, 30], [0, 0.5], method="weibull"), [10, 20])
    expect_equal(np.quantile([10, 20, 30], 0), 10)
