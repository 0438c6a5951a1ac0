"""Hurt when the answer differs from the one for the same columns in one piece."""

import pyarrow as pa
import pyarrow.compute as pc
from envcheck_probe import expect_equal


def hurt(call):
    columns = call["args"]
    if not any(isinstance(item, pa.ChunkedArray) and item.num_chunks > 1 for item in columns):
        return False
    if any(len(item) > 100000 for item in columns if isinstance(item, (pa.Array, pa.ChunkedArray))):
        return None
    whole = [pa.concat_arrays(item.chunks) if isinstance(item, pa.ChunkedArray) else item for item in columns]
    return not pc.and_(*columns).equals(pa.chunked_array([pc.and_(*whole)]))


def harmless():
    expect_equal(pc.and_(pa.array([True, True]), pa.chunked_array([[False], [True]])).to_pylist(), [False, True])
