"""Take the relative change across a gap."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    changes = pd.Series([2.0, None, 3.0]).pct_change()
    expect_equal(changes.tolist()[2], 0.5)
