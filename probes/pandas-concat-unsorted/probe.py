"""Concatenate two frames with different columns."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    joined = pd.concat([pd.DataFrame({"b": [1]}), pd.DataFrame({"a": [2]})])
    expect_equal(list(joined.columns), ["a", "b"])
