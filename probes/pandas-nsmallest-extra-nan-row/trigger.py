"""Hurt when ties are kept, as they are for all but the last column, and there is a NaN besides `n` other values."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    selection = call["self"]
    column = selection.obj
    if selection.keep != "all" or hasattr(column._values, "_mask"):
        return False
    return bool(0 < selection.n <= column.count() < len(column))


def harmless():
    frame = pd.DataFrame({"a": [float("nan"), 1, 1, 2, 3], "b": [5, 4, 3, 2, 1]})
    expect_equal(sorted(frame.nsmallest(2, "a").index), [1, 2])
    expect_equal(sorted(frame.dropna().nsmallest(2, ["a", "b"]).index), [1, 2])
