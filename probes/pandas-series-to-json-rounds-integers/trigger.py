"""Hurt when a Series of nullable integers has a missing value, and a value too long to be written as a float."""

import json

import pandas as pd
from envcheck_probe import expect_equal

SAMPLE = 1000


def hurt(call):
    column = call["self"]
    if column.ndim != 1 or column.dtype.kind not in "iu" or not column.hasnans or call["orient"] == "table":
        return False
    present = column.dropna()
    large = present[(present > 2**53) | (present < -(2**53))]
    sample = large.iloc[:SAMPLE].tolist()
    trial = pd.Series(sample + [None], dtype=column.dtype)
    if json.loads(trial.to_json(orient="values", double_precision=call["double_precision"]))[:-1] != sample:
        return True
    return None if len(large) > SAMPLE else False


def harmless():
    expect_equal(json.loads(pd.Series([2**53 + 1], dtype="Int64").to_json())["0"], 2**53 + 1)
    expect_equal(json.loads(pd.Series([7, None], dtype="Int64").to_json())["0"], 7)
