"""Hurt when a column of nullable integers has a missing value, and a value too long to be written as a float."""

import json

import pandas as pd
from envcheck_probe import expect_equal

SAMPLE = 1000


def is_rounded(column, precision):
    if column.dtype.kind not in "iu" or not column.hasnans:
        return False
    present = column.dropna()
    large = present[(present > 2**53) | (present < -(2**53))]
    sample = large.iloc[:SAMPLE].tolist()
    trial = pd.DataFrame({"a": pd.array(sample + [None], dtype=column.dtype)})
    if [row[0] for row in json.loads(trial.to_json(orient="values", double_precision=precision))[:-1]] != sample:
        return True
    return None if len(large) > SAMPLE else False


def hurt(call):
    data = call["self"]
    if data.ndim != 2 and call["orient"] != "table":
        return False
    answers = [is_rounded(column, call["double_precision"]) for _, column in pd.DataFrame(data).items()]
    return True if any(answers) else None if None in answers else False


def harmless():
    frame = pd.DataFrame({"id": pd.array([2**53 + 1, 0], dtype="Int64"), "age": pd.array([7, None], dtype="Int64")})
    expect_equal(json.loads(frame.to_json(orient="values")), [[2**53 + 1, 7], [0, None]])
