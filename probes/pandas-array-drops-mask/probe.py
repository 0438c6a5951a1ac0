"""Convert a masked array with one hidden value."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    values = require(pd, "array")(np.ma.array([1, -999], mask=[False, True]))
    expect_equal(np.asarray(pd.isna(values)), [False, True])
