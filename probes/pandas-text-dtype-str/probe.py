"""Pick the text columns of a frame by their dtype."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    frame = pd.DataFrame({"site": ["north", "south"], "depth": [1.0, 2.0]})
    expect_equal([name for name in frame if frame[name].dtype == object], ["site"])
