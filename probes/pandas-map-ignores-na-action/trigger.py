"""Hurt when a function is to be kept from the missing values of a nullable column that has some."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    if call["na_action"] != "ignore" or not call["self"].isna().any():
        return False
    # A ufunc or a table mostly takes NaN to NaN, which hides the fault.
    mapper = getattr(call["mapper"], "func", call["mapper"])
    return True if callable(mapper) and not isinstance(mapper, np.ufunc) else None


def harmless():
    expect_equal(pd.Series([1, 2], dtype="Int64").map(lambda _: 5, na_action="ignore").tolist(), [5, 5])
    expect_equal(pd.Series([1, None], dtype="Int64").map(lambda _: 5).tolist(), [5, 5])
