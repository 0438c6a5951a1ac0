"""Fit an error-correction model to a series that it describes almost exactly."""

import numpy as np
import pandas as pd
import statsmodels.tsa.api as tsa
from envcheck_probe import expect_close, require


def probe():
    # type: () -> None
    model = require(tsa, "UECM")
    drive = [float(step * step % 7) for step in range(30)]
    level = [200.0]
    for step in range(1, 30):
        level.append(100 + 0.5 * level[-1] + drive[step] + 1e-3 * (step % 3))
    result = model(pd.Series(level, name="y"), 1, pd.DataFrame({"x": drive}), 1).fit()
    expect_close(float(np.abs(result.resid).max()), 0.0, absolute=0.01, unit="as the largest residual")
