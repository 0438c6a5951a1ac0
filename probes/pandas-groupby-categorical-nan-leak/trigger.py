"""Hurt when a key with unobserved categories stands beside a plain key, and a row that should be dropped lacks one."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    keys = call["self"].groupings
    plain = [key.codes for key in keys if key._observed or not key._passed_categorical]
    if len(plain) in (0, len(keys)):
        return False
    lacks_key = np.min([key.codes for key in keys], axis=0) < 0
    if not any(key._sort for key in keys):
        # The row is then given a negative group, and so dropped, unless its plain keys are known and not the first.
        lacks_key &= (np.min(plain, axis=0) >= 0) & (np.max(plain, axis=0) > 0)
    return bool(lacks_key.any())


def harmless():
    size = pd.Categorical([1, 2, 1, float("nan")], categories=[1, 2, 3])
    frame = pd.DataFrame({"shop": ["x", "x", "y", "y"], "size": size, "sold": [1, 2, 4, 8]})
    expect_equal(frame.groupby(["shop", "size"], observed=True)["sold"].sum().sum(), 7)
    expect_equal(frame[:3].groupby(["shop", "size"], observed=False)["sold"].sum().sum(), 7)
