"""Run the Zivot-Andrews test, and look at the caller's series afterwards."""

import numpy as np
from envcheck_probe import expect_equal, require
from statsmodels.tsa import stattools


def probe():
    # type: () -> None
    values = [float(step * step % 17) for step in range(40)]
    series = np.array(values)
    require(stattools, "zivot_andrews")(series, maxlag=1, autolag=None)
    expect_equal(series[:4], values[:4])
