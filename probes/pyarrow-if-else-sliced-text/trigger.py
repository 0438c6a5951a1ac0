"""Hurt when a null scalar stands against a slice of text whose last value is chosen."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from envcheck_probe import expect_equal


def hurt(call):
    condition, left, right = call["args"]
    nulls = [item is None or (isinstance(item, pa.Scalar) and not item.is_valid) for item in (left, right)]
    values = right if nulls[0] else left
    if sum(nulls) != 1 or not isinstance(values, (pa.Array, pa.ChunkedArray)):
        return False
    if values.type not in (pa.string(), pa.binary(), pa.large_string(), pa.large_binary()):
        return False
    if isinstance(condition, pa.ChunkedArray) and condition.num_chunks > 1 or isinstance(condition, pa.Scalar):
        return None
    chunks = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
    if not any(len(chunk) and chunk.offset for chunk in chunks):
        return False
    last = chunks[-1]
    if not len(last) or not last[-1].as_py() or not isinstance(condition, (pa.Array, pa.ChunkedArray)):
        return None
    width = "int32" if values.type in (pa.string(), pa.binary()) else "int64"
    start = np.frombuffer(last.buffers()[1], width, last.offset + 1)[-1]
    return True if start and condition[-1].as_py() == (not nulls[0]) else None


def harmless():
    chosen = pc.if_else(pa.array([False, True]), pa.scalar(None, pa.string()), pa.array(["a", "bb"]))
    expect_equal(chosen.to_pylist(), ["a", None])
