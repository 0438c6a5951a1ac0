"""Intersect two categorical indexes whose categories are in opposite orders."""

import pandas as pd
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    first = require(pd, "CategoricalIndex")(["a", "b"], categories=["a", "b", "c"])
    second = pd.CategoricalIndex(["c", "b"], categories=["c", "b", "a"])
    expect_equal([str(label) for label in first.intersection(second)], ["b"])
