"""Hurt when a chunk of strings lies in Fortran order, and reads differently in that order."""

import numpy as np
import zarr
from envcheck_probe import expect_equal


def hurt(call):
    chunk = call["chunk_array"].as_numpy_array()
    if chunk.flags.c_contiguous:
        return False
    return np.asarray(chunk, dtype=object).ravel("A").tolist() != chunk.ravel("C").tolist()


def harmless():
    names = zarr.create_array({}, shape=(2, 3), chunks=(2, 3), dtype=str)
    names[:] = np.array([["a", "b", "c"], ["d", "e", "f"]], dtype=object)
    expect_equal(names[:], [["a", "b", "c"], ["d", "e", "f"]])
