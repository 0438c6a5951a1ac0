"""Delete the only attribute of an array."""

import zarr
from envcheck_probe import expect_equal


def probe():
    # type: () -> None
    array = zarr.zeros(3)
    array.attrs["units"] = "m"
    del array.attrs["units"]
    expect_equal(sorted(array.attrs), [])
