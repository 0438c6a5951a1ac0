"""Hurt when a stable sort of a flat index by level reorders equal labels. That depends on the CPU, so it is tried."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal
from pandas.core.sorting import get_indexer_indexer

LARGE = 200000


def hurt(call):
    index = call["target"]
    if call["level"] is None or call["kind"] not in ("stable", "mergesort") or isinstance(index, pd.MultiIndex):
        return False
    if call["key"] is not None or len(index) > LARGE:
        return None
    order = get_indexer_indexer(**call)
    if order is None:
        return False
    labels = index.factorize()[0][order]
    return bool(((np.diff(labels) == 0) & (np.diff(order) < 0)).any())


def harmless():
    frame = pd.DataFrame({"row": [0, 1, 2, 3]}, index=pd.Index([9, 9, 4, 4], name="key"))
    expect_equal(frame.sort_index(kind="mergesort")["row"].tolist(), [2, 3, 0, 1])
    expect_equal(frame.iloc[1:3].sort_index(level="key", kind="mergesort")["row"].tolist(), [2, 1])
