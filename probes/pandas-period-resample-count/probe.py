"""Count quarterly values by month."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    quarters = pd.Series([10, 20], index=pd.period_range("2020-01", periods=2, freq="Q"))
    expect_equal(int(quarters.resample("M").count().iloc[0]), 1)
