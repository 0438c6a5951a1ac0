"""Strip all but the digits from a text."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    expect_equal(pd.Series(["12 mg"]).str.replace("[^0-9]", "").tolist(), ["12"])
