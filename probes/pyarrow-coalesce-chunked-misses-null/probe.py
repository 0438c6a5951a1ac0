"""Fill a null from a column that is cut into other chunks."""

import pyarrow as pa
from envcheck_probe import expect_equal, require

try:
    import pyarrow.compute as pc
except ImportError:
    pc = None


def probe():
    # type: () -> None
    filled = require(pc, "coalesce")(pa.array([1, None, 3]), pa.chunked_array([[7], [8, 9]]))
    expect_equal(filled.to_pylist(), [1, 8, 3])
