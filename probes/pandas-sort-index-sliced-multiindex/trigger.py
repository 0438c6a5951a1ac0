"""Hurt when the codes of a MultiIndex reach its length, and sorting them as codes differs from sorting their values."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal
from pandas.core.sorting import lexsort_indexer

LARGE = 200000


def hurt(call):
    keys = call["keys"]
    if not call["codes_given"] or not len(keys[0]) or all(0 <= key.min() and key.max() < len(key) for key in keys):
        return False
    if len(keys[0]) > LARGE:
        return None
    options = {"orders": call["orders"], "na_position": call["na_position"]}
    expected = lexsort_indexer([np.where(key < 0, np.nan, key) for key in keys], **options)
    found = lexsort_indexer(keys, codes_given=True, **options)
    return any((key[found] != key[expected]).any() for key in keys)


def harmless():
    labels = [("b", 0), ("a", 9), ("a", 1)]
    expect_equal(list(pd.Series(range(3), index=pd.MultiIndex.from_tuples(labels)).sort_index().index), sorted(labels))
