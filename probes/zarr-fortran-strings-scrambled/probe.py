"""Store a table of strings that lies in memory column by column."""

import numpy as np
import zarr
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(zarr, "create_array")
    names = zarr.create_array({}, shape=(2, 3), chunks=(2, 3), dtype=str)
    names[:] = np.asfortranarray(np.array([["a", "b", "c"], ["d", "e", "f"]], dtype=object))
    expect_equal(names[:], [["a", "b", "c"], ["d", "e", "f"]])
