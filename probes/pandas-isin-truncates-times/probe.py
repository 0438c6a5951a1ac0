"""Look for half past a second in a column of whole seconds."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    seconds = pd.Series(np.array(["2020-01-01T00:00:00"], dtype="datetime64[s]"))
    expect_equal(seconds.isin(pd.DatetimeIndex(["2020-01-01 00:00:00.5"])).tolist(), [False])
