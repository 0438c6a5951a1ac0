"""Hurt when a Zarr array whose fill value is not the default of its type is copied, and none is named."""

import zarr
from envcheck_probe import expect_equal
from zarr.core.array import DEFAULT_FILL_VALUE


def hurt(call):
    source = call["data"]
    if not isinstance(source, zarr.Array) or call["fill_value"] is not DEFAULT_FILL_VALUE:
        return False
    if source.fill_value is None:
        return None
    found, default = source.fill_value, source.metadata.dtype.default_scalar()
    return not (found == default or (found != found and default != default))


def harmless():
    source = zarr.full(3, fill_value=-999, dtype="i4")
    expect_equal(int(zarr.from_array({}, data=source, fill_value=-999).fill_value), -999)
    expect_equal(int(zarr.from_array({}, data=zarr.zeros(3, dtype="i4")).fill_value), 0)
