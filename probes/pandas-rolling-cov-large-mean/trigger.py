"""Hurt when both series lie so far from zero, for their spread, that at most three digits survive."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_close


def offsets(data):
    """Return, for each column, its distance from zero in units of its spread and of its typical step."""
    values = np.asarray(data, dtype=float).reshape(len(data), -1)
    with np.errstate(all="ignore"):
        columns = [column[np.isfinite(column)] for column in values.T]
        return [
            (abs(column.mean()) / column.std(), abs(column).max() / np.median(abs(np.diff(column))))
            for column in columns
            if len(column) > 2 and column.std() > 0
        ]


def hurt(call):
    first = call["self"]._selected_obj
    second = first if call["other"] is None else call["other"]
    if first.size + second.size > 1000000:
        return None
    left, right = offsets(first), offsets(second)
    if max(spread for spread, _ in left) * max(spread for spread, _ in right) > 1e13:
        return True
    return False if max(step for _, step in left) * max(step for _, step in right) < 1e9 else None


def harmless():
    values = pd.Series([0.0, 1.0, 3.0, 2.0, 5.0])
    expect_close(float(values.rolling(3).cov(values).iloc[-1]), 7 / 3.0)
