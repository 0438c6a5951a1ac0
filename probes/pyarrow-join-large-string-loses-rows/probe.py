"""Join a table of 3,000 distinct large strings with itself."""

import pyarrow as pa
from envcheck_probe import expect_equal, require, skip


def probe():
    # type: () -> None
    require(pa, "Table.join")
    if pa.__version__.startswith("9."):
        skip("this version crashes in a join on large strings")
    table = pa.table({"key": pa.array(["k%d" % row for row in range(3000)], pa.large_string())})
    joined = table.join(table.append_column("row", pa.array(range(3000))), "key", join_type="inner")
    expect_equal(joined.num_rows, 3000, "rows")
