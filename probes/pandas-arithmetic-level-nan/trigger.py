"""Hurt when `level` is to match one frame's flat columns to another's MultiIndex, and their names do not do so."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    left, right = call["self"], call["other"]
    if call["level"] is None or not isinstance(right, pd.DataFrame):
        return False
    if call["fill_value"] is not None or left.columns.equals(right.columns):
        return False
    flat, nested = sorted([left.columns, right.columns], key=lambda columns: columns.nlevels)
    if nested.nlevels == 1:
        return False
    level = nested._get_level_number(call["level"]) if flat.nlevels == 1 else None
    if level is None or not flat.isin(nested.get_level_values(level)).any():
        return None
    # The columns are joined on the first level that has the name of the flat ones, even if that name is None.
    if flat.name not in nested.names or list(nested.names).index(flat.name) != level:
        return True
    return False if set(flat) == set(nested.get_level_values(level)) else None


def harmless():
    wide = pd.DataFrame([[2, 4, 6, 8]], columns=pd.MultiIndex.from_product([["x", "y"], ["a", "b"]]))
    expect_equal(wide.sub(pd.Series({"a": 1, "b": 2}), axis=1, level=1).values, [[1, 2, 5, 6]])
    expect_equal(wide.T.sub(pd.DataFrame([1, 2], index=["a", "b"]), axis=0, level=1).values, [[1], [2], [5], [6]])
