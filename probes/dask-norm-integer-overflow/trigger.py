"""Hurt when integers are squared in a type that cannot hold the squares. Only data in memory can show that."""

import dask.array as da
import numpy as np
from envcheck_probe import expect_close


def hurt(call):
    array = call["x"]
    if array.dtype.kind not in "iu" or call["ord"] in (0, 1, -1, np.inf, -np.inf, "nuc"):
        return False
    if call["ord"] not in (None, "fro") or not array.size <= 100000 or len(array.dask) > 100:
        return None
    chunks = [getattr(chunk, "value", chunk) for chunk in dict(array.dask).values()]
    if not all(isinstance(chunk, np.ndarray) for chunk in chunks):
        return None
    return any(bool((chunk.astype(float) ** 2 > np.iinfo(array.dtype).max).any()) for chunk in chunks)


def harmless():
    expect_close(float(da.linalg.norm(da.from_array(np.array([30.0, 40.0]))).compute(scheduler="sync")), 50.0)
