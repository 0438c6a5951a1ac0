"""Hurt when a record has a value under None, and that key becomes NaN among the labels of the columns."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    records = call["data"]
    values = [record[None] for record in records if None in record]
    if all(pd.isna(value) is True for value in values):
        return False
    if call["columns"] is not None:
        return None if call["columns"].hasnans else False
    return not any(label is None for label in pd.Index(list(set().union(*records)), tupleize_cols=False))


def harmless():
    expect_equal(pd.DataFrame([{"a": 1, "b": 2}]).values, [[1, 2]])
    expect_equal(pd.DataFrame([{"a": 1, 5: 2, None: 3}]).values, [[1, 2, 3]])
