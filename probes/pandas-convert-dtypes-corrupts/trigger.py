"""Hurt when one of several object columns that are stored together is inferred to be of an extension type."""

import pandas as pd
from envcheck_probe import expect_equal

LARGE = 200000


def hurt(call):
    block = call["self"]
    if not block.is_object or block.ndim == 1 or min(block.shape) < 2 or not call["infer_objects"]:
        return False
    if not any(call["convert_" + kind] for kind in ("string", "integer", "boolean", "floating")):
        return False
    return None if block.values.size > LARGE else any(part.values.ndim == 1 for part in block.convert())


def harmless():
    frame = pd.DataFrame({"number": [1, 2], "name": ["one", "two"]})
    expect_equal(list(frame.convert_dtypes()["name"]), ["one", "two"])
    expect_equal(list(pd.DataFrame([[1, 2], [3, 4]], dtype=object).convert_dtypes()[1]), [2, 4])
