"""Hurt whenever an attribute that exists is deleted."""

import zarr
from envcheck_probe import expect_equal


def hurt(call):
    return call["key"] in call["self"]


def harmless():
    array = zarr.zeros(3)
    array.attrs["units"] = "m"
    try:
        del array.attrs["source"]
    except KeyError:
        expect_equal(sorted(array.attrs), ["units"])
