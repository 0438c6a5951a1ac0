"""Take a weighted median over two axes, where one value carries most of the weight."""

import numpy as np
from envcheck_probe import expect_equal, require, skip


def probe():
    # type: () -> None
    quantile = require(np, "quantile")
    weights = np.ones((2, 2, 2))
    weights[0, 1, 1] = 50
    try:
        medians = quantile(np.arange(8.0).reshape(2, 2, 2), 0.5, axis=(1, 2), weights=weights, method="inverted_cdf")
    except TypeError:
        skip("this version has no weighted quantiles")
    expect_equal(medians, [3.0, 5.0])
