"""Take the extremes of a column that holds only NaN."""

import pyarrow as pa
from envcheck_probe import expect_equal, require

try:
    import pyarrow.compute as pc
except ImportError:
    pc = None


def probe():
    # type: () -> None
    extremes = require(pc, "min_max")(pa.array([float("nan")] * 2)).as_py()
    expect_equal([extremes["min"], extremes["max"]], [float("nan")] * 2)
