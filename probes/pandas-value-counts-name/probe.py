"""Read the counts from the table that value_counts and reset_index make."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    table = pd.Series([50, 50, 70], name="dose").value_counts().reset_index()
    expect_equal(table["dose"].tolist(), [2, 1])
