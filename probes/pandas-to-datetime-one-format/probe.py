"""Parse an ambiguous date after one that must start with the day."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    expect_equal(pd.to_datetime(["13/01/2020", "02/03/2020"])[1].month, 2)
