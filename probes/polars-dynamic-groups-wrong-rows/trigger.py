"""Hurt when the windows of several keys are looped over, and the frame is not sorted by those keys."""

import polars as pl
from envcheck_probe import expect_equal


def hurt(call):
    windows = call["self"]
    names = [windows.group_by] if isinstance(windows.group_by, (str, pl.Expr)) else windows.group_by
    if not names:
        return False
    if not isinstance(names, (list, tuple)) or not all(isinstance(name, str) for name in names):
        return None
    keys = windows.df.select(names)
    if keys.equals(keys.sort(names)):
        return False
    # How categories are ordered differs between releases.
    return None if pl.Categorical in keys.dtypes else True


def harmless():
    frame = pl.DataFrame({"tick": [0, 2, 1, 3], "site": ["a", "a", "b", "b"]})
    windows = frame.group_by_dynamic("tick", every="10i", group_by="site")
    expect_equal(sorted([key[0], rows["tick"].to_list()] for key, rows in windows), [["a", [0, 2]], ["b", [1, 3]]])
