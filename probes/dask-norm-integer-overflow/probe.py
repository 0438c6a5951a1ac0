"""Take the length of a vector of bytes whose squares do not fit a byte."""

import dask.array as da
import numpy as np
from envcheck_probe import expect_close, require


def probe():
    # type: () -> None
    vector = da.from_array(np.array([30, 40], dtype="uint8"), chunks=2)
    expect_close(float(require(da, "linalg.norm")(vector).compute(scheduler="sync")), 50.0)
