"""Take the running maximum of floats that start below zero."""

import pyarrow as pa
from envcheck_probe import expect_equal, require

try:
    import pyarrow.compute as pc
except ImportError:
    pc = None


def probe():
    # type: () -> None
    running = require(pc, "cumulative_max")(pa.array([-2.0, -1.0, 3.0]))
    expect_equal(running.to_pylist(), [-2.0, -1.0, 3.0])
