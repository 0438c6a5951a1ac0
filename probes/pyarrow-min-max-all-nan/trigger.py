"""Hurt when every value that is not null is NaN."""

import pyarrow as pa
import pyarrow.compute as pc
from envcheck_probe import expect_equal


def hurt(call):
    values = call["args"][0]
    if not isinstance(values, (pa.Array, pa.ChunkedArray)):
        return None
    if not pa.types.is_floating(values.type) or values.null_count == len(values):
        return False
    if pc.any(pc.invert(pc.is_nan(values[:100000]))).as_py():
        return False
    is_plain = call.get("options") is None and call.get("skip_nulls", True) and call.get("min_count", 1) <= 1
    return True if is_plain and len(values) <= 100000 else None


def harmless():
    expect_equal(pc.min_max(pa.array([float("nan"), 2.0])).as_py()["min"], 2.0)
