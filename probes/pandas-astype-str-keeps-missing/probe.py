"""Cast a column with a gap to text."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    expect_equal(pd.Series([1.5, None]).astype(str).tolist(), ["1.5", "nan"])
