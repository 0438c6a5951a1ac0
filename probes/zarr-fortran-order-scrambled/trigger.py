"""Hurt when an array of format 2 is read or written in another order than its metadata states."""

import numpy as np
import zarr
from envcheck_probe import expect_equal


def hurt(call):
    array = call["self"]
    if array.metadata.zarr_format != 2 or array.metadata.order == array._config.order:
        return False
    return sum(length > 1 for length in array.chunks) > 1


def harmless():
    table = zarr.create(store={}, shape=(2, 3), chunks=(2, 3), dtype="i4", order="C", zarr_format=2)
    table[:] = np.array([[1, 2, 3], [4, 5, 6]], dtype="i4")
    expect_equal(table[:], [[1, 2, 3], [4, 5, 6]])
