"""Select two values of a masked array from different chunks."""

import dask.array as da
import numpy as np
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    values = np.ma.array([0, 1, -999, 3], mask=[False, False, True, False])
    taken = da.from_array(values, chunks=2, asarray=False)[[0, 2]].compute(scheduler="sync")
    expect_equal(np.ma.getmaskarray(taken), [False, True])
