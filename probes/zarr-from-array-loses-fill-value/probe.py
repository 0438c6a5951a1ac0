"""Copy an array whose fill value marks missing data."""

import zarr
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    require(zarr, "from_array")
    source = zarr.full(3, fill_value=-999, dtype="i4")
    expect_equal(int(zarr.from_array({}, data=source).fill_value), -999)
