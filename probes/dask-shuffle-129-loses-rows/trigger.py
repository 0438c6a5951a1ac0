"""Hurt when a row belongs in a partition whose number does not fit its type."""

import dask.dataframe as dd
import pandas as pd
from dask.dataframe.shuffle import partitioning_index
from envcheck_probe import expect_equal


def hurt(call):
    if call["npartitions"] not in (129, 32769):
        return False
    if len(call["df"]) < 100:  # Dask also passes made-up rows, to learn the result's type.
        return None
    places = partitioning_index(call["df"].head(100000), call["npartitions"], call.get("cast_dtype"))
    return True if (places < 0).any() else None


def harmless():
    frame = dd.from_pandas(pd.DataFrame({"key": range(1000)}), npartitions=1)
    expect_equal(len(frame.shuffle("key", npartitions=128).compute(scheduler="sync")), 1000)
