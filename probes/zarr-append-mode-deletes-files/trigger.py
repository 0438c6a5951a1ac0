"""Hurt when mode "a" is about to clear a folder or a store in memory that holds something."""

import os
import sys
import tempfile

import zarr
from envcheck_probe import expect_equal


def hurt(call):
    if call["mode"] != "a":
        return False
    # The function that asks has found no array or group, and holds the place that it will clear.
    frame = sys._getframe()
    while frame.f_code.co_name not in ("open_group", "open_array"):
        frame = frame.f_back
    place = frame.f_locals["store_path"]
    if isinstance(place.store, zarr.storage.LocalStore):
        return any(names for _, _, names in os.walk(os.path.join(str(place.store.root), place.path)))
    if isinstance(place.store, zarr.storage.MemoryStore):
        return any(key.startswith(place.path + "/") or not place.path for key in place.store._store_dict)
    return None


def harmless():
    folder = tempfile.mkdtemp(dir=".")
    zarr.open(folder, mode="a").attrs["units"] = "m"
    expect_equal(zarr.open(folder, mode="a").attrs["units"], "m")
