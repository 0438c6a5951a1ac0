"""Take relative changes across a gap."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    changes = pd.Series([2.0, None, 3.0]).pct_change()
    expect_equal(changes.tolist()[1:], [0.0, 0.5])
