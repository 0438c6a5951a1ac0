"""Count values in three bins, of which the middle one is empty."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    values = pd.Series([0.5, 2.5, 2.6])
    expect_equal(values.groupby(pd.cut(values, [0, 1, 2, 3])).count().tolist(), [1, 0, 2])
