"""Make a record batch from the first row of three."""

import pyarrow as pa
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    convert = require(pa, "RecordBatch.from_struct_array")
    batch = convert(pa.array([{"n": 1}, {"n": 2}, {"n": 3}]).slice(0, 1))
    expect_equal(batch.column(0).to_pylist(), [1])
