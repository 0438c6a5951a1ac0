"""Add one attribute to an array that has another."""

import zarr
from envcheck_probe import expect_equal, require


def probe():
    # type: () -> None
    array = zarr.zeros(3)
    require(array, "update_attributes")
    array.attrs["units"] = "m"
    array.update_attributes({"source": "gauge"})
    expect_equal(sorted(array.attrs), ["source", "units"])
