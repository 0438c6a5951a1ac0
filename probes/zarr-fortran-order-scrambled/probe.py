"""Store a table column by column in format 2, and open it again."""

import tempfile

import numpy as np
import zarr
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    folder = tempfile.mkdtemp(dir=".")
    options = {"zarr_format": 2} if hasattr(zarr, "create_array") else {}
    table = zarr.create(store=folder, shape=(2, 3), chunks=(2, 3), dtype="i4", order="F", **options)
    table[:] = np.array([[1, 2, 3], [4, 5, 6]], dtype="i4")
    expect_equal(zarr.open(folder, mode="r")[:], [[1, 2, 3], [4, 5, 6]])
