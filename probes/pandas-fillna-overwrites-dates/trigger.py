"""Hurt when several datetime columns are stored together, and their mask marks other cells once it is transposed."""

import numpy as np
import pandas as pd
from envcheck_probe import expect_equal


def hurt(call):
    block, mask = call["self"], np.asarray(call["mask"])
    if block.values.ndim != 2 or mask.ndim != 2 or np.array_equal(mask.ravel(), mask.T.ravel()):
        return False
    return bool(block._can_hold_element(call["new"])) if pd.api.types.is_scalar(call["new"]) else None


def harmless():
    frame = pd.DataFrame({"a": pd.to_datetime(["2020-01-01", None, "2020-01-03"])})
    frame.fillna(pd.Timestamp("2020-01-20"), inplace=True)
    expect_equal(frame["a"].dt.day.tolist(), [1, 20, 3])
