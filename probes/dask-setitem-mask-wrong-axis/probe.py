"""Set the first row of a square array through a dask mask."""

import dask.array as da
import numpy as np
from envcheck_probe import expect_equal, skip


def probe():
    # type: () -> None
    grid = da.zeros((2, 2), chunks=2)
    try:
        grid[da.from_array(np.array([True, False]), chunks=2)] = 1
    except TypeError:
        skip("this version cannot assign to an array")
    expect_equal(grid.compute(scheduler="sync"), [[1, 1], [0, 0]])
