"""Fill the gaps of one column in place, and read them from the frame."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    frame = pd.DataFrame({"rain": [2.0, None], "day": [1, 2]})
    frame["rain"].fillna(0.0, inplace=True)
    expect_equal(frame["rain"].tolist(), [2.0, 0.0])
