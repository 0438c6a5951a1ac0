"""Hurt when the categories are a range, and the answer differs from what the index's codes hold."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    index, key = call["self"], call["key"]
    if not isinstance(index.categories, pd.RangeIndex) or key not in index.categories:
        return False
    return (key in index) != (index.categories.get_loc(key) in index._engine)


def harmless():
    expect_equal([10 in pd.CategoricalIndex([10, 12, 15]), 1 in pd.CategoricalIndex(range(3))], [True, True])
