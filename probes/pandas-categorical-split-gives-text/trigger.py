"""Hurt when a categorical whose categories have a string dtype is split or partitioned without `expand`."""

import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    data = call["self"]._orig
    if call["expand"] or not isinstance(data.dtype, pd.CategoricalDtype):
        return False
    return isinstance(data.dtype.categories.dtype, pd.StringDtype) and bool(data.notna().any())


def harmless():
    expect_equal(pd.Series(["a b"]).str.split().iloc[0], ["a", "b"])
    labels = pd.Categorical.from_codes([0], pd.Index(["a b"], dtype=object))
    expect_equal(pd.Series(labels).str.split().iloc[0], ["a", "b"])
