"""Hurt when the labels that `items` asks for come back in another order."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    data, items = call["self"], call["items"]
    if items is None or isinstance(items, (set, frozenset)):
        return False
    if iter(items) is items:
        return None
    labels = data._get_axis(data._info_axis_name if call["axis"] is None else call["axis"])
    return list(labels.intersection(items)) != [item for item in dict.fromkeys(items) if item in labels]


def harmless():
    frame = pd.DataFrame([[1, 2, 3]], columns=["a", "b", "c"])
    expect_equal(list(frame.filter(items=["a", "c", "z"]).columns), ["a", "c"])
    expect_equal(list(frame.filter(like="b").columns), ["b"])
