"""Hurt when floats with no stated start begin below zero."""

import pyarrow as pa
import pyarrow.compute as pc
from envcheck_probe import expect_equal


def hurt(call):
    values = call["args"][0]
    if call.get("start") is not None:
        return False
    if len(call["args"]) > 1 or call.get("options") is not None or not hasattr(values, "type"):
        return None
    if not pa.types.is_floating(values.type) or len(values) == 0:
        return False
    first = values[0].as_py()
    return None if first is None or first != first or first == 0 else first < 0


def harmless():
    expect_equal(pc.cumulative_max(pa.array([2.0, -1.0, 3.0])).to_pylist(), [2.0, 2.0, 3.0])
