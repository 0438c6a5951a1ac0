"""Create a sharded array from data, with several chunks in the shard."""

import numpy as np
import zarr
from envcheck_probe import expect_equal, require, skip


def probe():
    # type: () -> None
    require(zarr, "create_array")
    try:
        stored = zarr.create_array({}, data=np.arange(1, 9), chunks=(2,), shards=(8,))
    except TypeError:
        skip("this version's create_array takes no data")
    expect_equal(stored[:], [1, 2, 3, 4, 5, 6, 7, 8])
