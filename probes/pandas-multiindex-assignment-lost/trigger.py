"""Hurt when the second level holds objects, and every label under the key is false without being empty text."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    columns, key = call["self"].columns, call["key"]
    if columns.nlevels < 2 or key not in columns:
        return False
    place = columns.get_loc(key)
    depth = len(key) if isinstance(key, tuple) else 1
    if pd.api.types.is_integer(place) or depth != columns.nlevels - 1:
        return False
    labels = columns[place].get_level_values(-1)
    return labels.dtype == object and not any(labels) and any(label != "" for label in labels)


def harmless():
    columns = pd.MultiIndex.from_tuples([("a", "mean"), ("a", 0), ("c", 1)])
    frame = pd.DataFrame([[1.0, 2.0, 3.0]], columns=columns)
    frame["a"] = frame["a"] * 10
    frame["c"] = frame["c"] * 10
    expect_equal(frame.values, [[10.0, 20.0, 30.0]])
