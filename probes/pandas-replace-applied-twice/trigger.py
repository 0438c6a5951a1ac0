"""Hurt when the first replacement that changes the type of several columns has a key that an earlier one wrote."""

import pandas as pd
from envcheck_probe import expect_equal
from pandas.core.missing import mask_missing


def hurt(call):
    block = call["self"]
    if block.ndim == 1 or block.shape[0] == 1 or block.is_object:
        return False
    written = []
    for old, new in zip(call["src_list"], call["dest_list"]):
        if not block._can_hold_element(old) or not mask_missing(block.values, old).any():
            continue
        if not block._can_hold_element(new):
            return any(value == old or (pd.isna(value) and pd.isna(old)) for value in written)
        written.append(new)
    return False


def harmless():
    nan = float("nan")
    frame = pd.DataFrame({"a": [0, 1, 2], "b": [1, 0, 2]}, columns=["a", "b"])
    expect_equal(frame.replace({0: 1, 1: 5}).values, [[1, 5], [5, 1], [2, 2]])
    expect_equal(frame.replace({0: 7, 1: nan}).values, [[7, nan], [nan, 7], [2, 2]])
