"""Aggregate a group of three values with np.std."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_close


def probe():
    # type: () -> None
    frame = pd.DataFrame({"site": [1, 1, 1], "mass": [1.0, 2.0, 3.0]})
    expect_close(frame.groupby("site")["mass"].agg(np.std).tolist(), [1.0])
