"""Recode text as numbers, and ask for the numeric columns."""

import pandas as pd
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    frame = pd.DataFrame({"smoker": ["yes", "no"]}).replace({"yes": 1, "no": 0})
    expect_equal(list(frame.select_dtypes(include=["number"])), ["smoker"])
