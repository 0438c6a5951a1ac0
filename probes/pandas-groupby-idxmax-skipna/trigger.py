"""Hurt when a group should get no label: it has only missing values, or has one while `skipna` is off."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    groups = call["self"]
    if call["axis"] in (1, "columns"):
        return False
    data = pd.DataFrame(groups._obj_with_exclusions)
    missing = (data._get_numeric_data() if call["numeric_only"] else data).isna().to_numpy()
    if not missing.any():
        return False
    ids = groups._grouper.group_info[0]
    if not call["skipna"]:
        return bool(missing[ids >= 0].any())
    return not all(np.isin(ids[column & (ids >= 0)], ids[~column]).all() for column in missing.T)


def harmless():
    expect_equal(pd.Series([5.0, 6.0, 7.0]).groupby([1, 1, 1]).idxmax(skipna=False).tolist(), [2])
    expect_equal(pd.Series([5.0, float("nan"), 7.0]).groupby([1, 1, 1]).idxmax().tolist(), [2])
