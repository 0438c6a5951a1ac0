"""Add the indicator columns of two answers."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    dummies = pd.get_dummies(pd.Series(["a", "b"]))
    expect_equal((dummies["a"].values + dummies["a"].values).tolist(), [2, 0])
