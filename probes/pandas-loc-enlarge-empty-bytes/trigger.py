"""Hurt when one assignment adds both a row and a list of columns to a frame that has rows."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    frame, key = call["self"].obj, call["key"]
    if frame.ndim != 2 or not isinstance(key, tuple) or len(key) != 2 or not len(frame):
        return False
    row, columns = key
    if isinstance(frame.columns, pd.MultiIndex) or not pd.api.types.is_list_like(columns):
        return False
    if iter(columns) is columns:
        return None
    if pd.api.types.infer_dtype(columns) == "boolean" or all(name in frame.columns for name in columns):
        return False
    return not isinstance(row, slice) and pd.api.types.is_hashable(row) and row not in frame.index


def harmless():
    frame = pd.DataFrame({"a": [1.0, 2.0]})
    frame.loc[1, ["b", "c"]] = 7
    frame.loc[5, "d"] = 8
    expect_equal([frame.loc[0, "b"], frame.loc[0, "d"]], [float("nan")] * 2)
