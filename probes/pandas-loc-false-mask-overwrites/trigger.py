"""Hurt when a mask leaves out a frame's only column, which is of an extension type, and a trial changes it."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal

LARGE = 200000


def hurt(call):
    indexer, key = call["self"], call["key"]
    frame = indexer.obj
    if frame.ndim != 2 or frame.shape[1] != 1 or not isinstance(key, tuple) or len(key) != 2:
        return False
    if pd.api.types.is_scalar(key[1]) or isinstance(frame.dtypes.iloc[0], np.dtype):
        return False
    if callable(key[1]):
        return None
    mask = np.asarray(key[1])
    if mask.dtype != bool or mask.any():
        return False
    if callable(key[0]) or len(frame) > LARGE:
        return None
    trial = frame.copy()
    getattr(trial, indexer.name)[key] = call["value"]
    return not trial.equals(frame)


def harmless():
    frame = pd.DataFrame({"a": pd.Series([1, 2], dtype="Int64"), "b": [3, 4]}, columns=["a", "b"])
    frame.loc[:, [False, True]] = 9
    expect_equal([list(frame["a"]), list(frame["b"])], [[1, 2], [9, 9]])
