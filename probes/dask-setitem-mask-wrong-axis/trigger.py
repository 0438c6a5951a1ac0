"""Hurt when the key is a dask array of positions, or a row mask that fits the last axis."""

import dask.array as da
from envcheck_probe import expect_equal


def hurt(call):
    array, key = call["self"], call["key"]
    if not isinstance(key, da.Array):
        return False
    if key.dtype.kind == "b" and key.ndim == array.ndim:
        return False
    if key.ndim == 1 and key.shape[0] == array.shape[-1] > 1:
        return True
    return None


def harmless():
    grid = da.zeros((2, 2), chunks=2)
    grid[grid == 0] = 1
    expect_equal(grid.compute(scheduler="sync"), [[1, 1], [1, 1]])
