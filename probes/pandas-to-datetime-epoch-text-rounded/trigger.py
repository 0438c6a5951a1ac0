"""Hurt when a number is given as text, and single precision cannot hold it."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal

SAMPLE = 10000


def hurt(call):
    if getattr(call["arg"], "dtype", np.dtype(object)).kind not in "OU":
        return False
    values = np.asarray(call["arg"], dtype=object).ravel()
    for value in values[:SAMPLE]:
        try:
            if isinstance(value, str) and 0 < abs(float(value)) < 1e30 and float(np.float32(value)) != float(value):
                return True
        except ValueError:
            continue
    return None if len(values) > SAMPLE else False


def harmless():
    expect_equal(str(pd.to_datetime([1700000001], unit="s")[0]), "2023-11-14 22:13:21")
    expect_equal(str(pd.to_datetime(["19675"], unit="D")[0]), "2023-11-14 00:00:00")
