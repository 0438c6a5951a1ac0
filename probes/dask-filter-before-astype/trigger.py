"""Hurt when a moved filter tests a column for equality across a cast between text and numbers."""

import dask.dataframe as dd
import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    cast = call["self"]
    if type(cast).__name__ != "AsType":
        return False
    if cast.ndim != 2:
        return None
    before, after = cast.frame._meta.dtypes, cast._meta.dtypes
    changed = set(name for name in after.index if before[name] != after[name])
    condition, answer = call["parent"].predicate, False
    for step in condition.walk():
        if cast._name not in [source._name for source in step.dependencies()]:
            continue
        if type(step).__name__ != "Projection" or changed.intersection(step.columns):
            answer = None
    if answer is None and type(condition).__name__ in ("EQ", "NE"):
        column = condition.left
        if type(column).__name__ == "Projection" and column.ndim == 1 and column.frame._name == cast._name:
            types = [before[column.columns[0]], after[column.columns[0]]]
            if any(isinstance(item, pd.StringDtype) for item in types) and any(item.kind in "iuf" for item in types):
                return True
    return answer


def harmless():
    frame = dd.from_pandas(pd.DataFrame({"code": ["1", "2"], "n": [1, 2]}), npartitions=1).astype({"code": "int64"})
    expect_equal(len(frame[frame["n"] == 1].compute(scheduler="sync")), 1)
