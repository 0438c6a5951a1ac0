"""Hurt when numbers in a foreign byte order are read by the fast reader, and some differ from what the file holds."""

import h5py
import numpy as np
from envcheck_probe import expect_equal

LARGE = 1000000


def hurt(call):
    dataset = call["self"]
    if dataset.dtype.isnative or dataset.dtype.kind not in "iuf" or not dataset._fast_read_ok:
        return False
    if call.get("new_dtype") is not None or getattr(dataset._local, "astype", None) is not None:
        return False
    if dataset.size > LARGE:
        return None
    found = np.asarray(dataset[call["args"]], dtype=float)
    expected = np.asarray(dataset.astype(dataset.dtype.newbyteorder("="))[call["args"]], dtype=float)
    return not np.allclose(found, expected, rtol=0, atol=0, equal_nan=True)


def harmless():
    with h5py.File("native.h5", "w", driver="core", backing_store=False) as store:
        store["values"] = np.array([1, 2], "=i4")
        expect_equal(store["values"][:], [1, 2])
