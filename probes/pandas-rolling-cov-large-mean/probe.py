"""Take the rolling covariance with itself of a series near 1.7 billion."""

import pandas as pd
from envcheck_probe import expect_close, require


def probe():
    # type: () -> None
    seconds = pd.Series([0.0, 1.0, 3.0, 2.0, 5.0]) + 1.7e9
    expect_close(float(require(seconds, "rolling")(3).cov(seconds).iloc[-1]), 7 / 3.0, rel=1e-4)
