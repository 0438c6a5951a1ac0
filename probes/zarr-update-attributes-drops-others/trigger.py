"""Hurt when the program's new attributes leave out one that is there."""

import sys

import zarr
from envcheck_probe import expect_equal


def hurt(call):
    if set(call["self"].attrs) <= set(call["new_attributes"]):
        return False
    # `del attrs[name]` and `attrs.put` come this way too, and mean to remove.
    frame = sys._getframe()
    while frame.f_code.co_name != "update_attributes":
        frame = frame.f_back
    return frame.f_back.f_globals.get("__name__") != "zarr.core.attributes"


def harmless():
    array = zarr.zeros(3)
    array.update_attributes({"units": "m", "note": ""})
    array.attrs.update({"source": "gauge"})
    del array.attrs["note"]
    expect_equal(sorted(array.attrs), ["source", "units"])
