"""Add ones to a float32 that is too large to take them, in float64."""

import dask.array as da
import numpy as np
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    values = da.from_array(np.array([2 ** 24, 1, 1, 1], dtype="float32"), chunks=4)
    expect_equal(float(values.cumsum(axis=0, dtype="float64").compute(scheduler="sync")[-1]), 2 ** 24 + 3.0)
