"""Combine a mask with a chunked one whose second chunk is a slice."""

import pyarrow as pa
from envcheck_probe import expect_equal, require

try:
    import pyarrow.compute as pc
except ImportError:
    pc = None


def probe():
    # type: () -> None
    and_ = require(pc, "and_")
    chunked = pa.chunked_array([pa.array([False]), pa.array([True, True]).slice(1)])
    expect_equal(and_(pa.array([True, True]), chunked).to_pylist(), [False, True])
