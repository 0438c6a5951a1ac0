"""Stack a table that has one gap."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    frame = pd.DataFrame({"a": [1.0, None], "b": [2.0, 3.0]})
    expect_equal(frame.stack().tolist(), [1.0, 2.0, 3.0])
