"""Hurt when columns are assigned out of order in shared data, and a trial on a copy differs from an unshared one."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal

LARGE = 200000


def hurt(call):
    manager, indexer = call["self"], call["indexer"]
    if not isinstance(indexer, tuple) or len(indexer) != 2 or manager._has_no_reference(0):
        return False
    if (np.diff(np.ravel(manager.blklocs[indexer[1]])) > 0).all():
        return False
    if manager.shape[0] * manager.shape[1] > LARGE:
        return None
    alone, shared = manager.copy(deep=True), manager.copy(deep=True)
    view = shared.copy(deep=False)
    is_same = shared.setitem(indexer, call["value"]).equals(alone.setitem(indexer, call["value"]))
    del view
    return not is_same


def harmless():
    frame = pd.DataFrame(np.array([[1, 3], [2, 4]]), columns=["a", "b"])
    frame.loc[:, ["b", "a"]] = np.array([[10, 20], [30, 40]])
    expect_equal(frame.values, [[20, 10], [40, 30]])
    selection = frame[["a", "b"]]
    frame.loc[:, ["a", "b"]] = np.array([[1, 2], [3, 4]])
    expect_equal([frame.values, selection.values], [[[1, 2], [3, 4]], [[20, 10], [40, 30]]])
