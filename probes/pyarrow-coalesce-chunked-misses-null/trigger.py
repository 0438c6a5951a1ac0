"""Hurt when the answer differs from the one for the same columns in one piece."""

import pyarrow as pa
import pyarrow.compute as pc
from envcheck_probe import expect_equal


def hurt(call):
    columns = call.get("args") or (call["values"], call["fill_value"])
    if not any(isinstance(item, pa.ChunkedArray) and item.num_chunks > 1 for item in columns):
        return False
    if any(len(item) > 100000 for item in columns if isinstance(item, (pa.Array, pa.ChunkedArray))):
        return None
    whole = [pa.concat_arrays(item.chunks) if isinstance(item, pa.ChunkedArray) else item for item in columns]
    found, right = pc.coalesce(*columns), pa.chunked_array([pc.coalesce(*whole)])
    return not found.equals(right) and repr(found.to_pylist()) != repr(right.to_pylist())  # NaN equals NaN as text.


def harmless():
    expect_equal(pc.coalesce(pa.chunked_array([[1], [None]]), pa.chunked_array([[7], [8]])).to_pylist(), [1, 8])
