"""Look up a group's first row by its key."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    frame = pd.DataFrame({"subject": [1, 0, 1], "score": [10, 20, 30]})
    expect_equal(int(frame.groupby("subject").nth(0).loc[1, "score"]), 10)
