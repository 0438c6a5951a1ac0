"""Hurt when the program is told that an index has duplicates, and it has none."""

import sys

import pandas as pd
from envcheck_probe import expect_equal

LARGE = 1000000


def is_asked_by_pandas():
    frame = sys._getframe()
    while frame.f_code.co_name != "is_unique":
        frame = frame.f_back
    while frame.f_code.co_name in ("is_unique", "has_duplicates"):
        frame = frame.f_back
    return frame.f_globals.get("__name__", "").startswith("pandas.")


def hurt(call):
    index = call["self"]
    if isinstance(index, pd.MultiIndex) or "_engine" not in index._cache or index._engine.is_unique:
        return False
    if len(index) > LARGE:
        return None
    if len(pd.unique(index._values)) < len(index):
        return False
    # pandas itself often just takes a slower way to the right result.
    return None if is_asked_by_pandas() else True


def harmless():
    index = pd.Index([1, 1, 3, 2])
    expect_equal([index[1:3].is_unique, index.is_unique, index[:3].is_unique], [True, False, False])
