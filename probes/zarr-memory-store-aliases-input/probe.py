"""Change a buffer after it was written to an uncompressed array in memory."""

import numpy as np
import zarr
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(zarr, "create_array")
    stored = zarr.create_array({}, shape=(3,), chunks=(3,), dtype="i8", compressors=None)
    buffer = np.array([1, 2, 3], dtype="i8")
    stored[:] = buffer
    buffer[:] = 9
    expect_equal(stored[:], [1, 2, 3])
