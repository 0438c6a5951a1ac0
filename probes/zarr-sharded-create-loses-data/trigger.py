"""Hurt when data is written into shards at creation, and the first shard has several chunks that hold some."""

import numpy as np
import zarr
from envcheck_probe import expect_equal


def hurt(call):
    data, chunks, shards = call["data"], call["chunks"], call["shards"]
    is_zarr = isinstance(data, zarr.Array)
    if shards == "keep":
        shards = data.shards if is_zarr else None
    if chunks == "keep" and is_zarr:
        chunks = data.chunks
    # The release that added this method copies a Zarr array shard by shard, and other data as before.
    if not call["write_data"] or shards is None or (is_zarr and hasattr(data, "_iter_shard_regions")):
        return False
    if isinstance(chunks, str) or isinstance(shards, (str, dict)):
        return None
    if (np.minimum(shards, np.shape(data)) <= np.array(chunks)).all():
        return False
    # A chunk that holds only the fill value is not missed.
    if isinstance(data, np.ndarray):
        fill = call["fill_value"] if np.isscalar(call["fill_value"]) else 0
        first = data[tuple(slice(length) for length in np.atleast_1d(shards))]
        places = np.argwhere((first != fill) & (first == first)) // chunks
        return True if len(places) and (places != places[0]).any() else None
    return True


def harmless():
    expect_equal(zarr.create_array({}, data=np.arange(1, 9), chunks=(2,))[:], [1, 2, 3, 4, 5, 6, 7, 8])
    expect_equal(zarr.create_array({}, data=np.arange(1, 5), chunks=(2,), shards=(2,))[:], [1, 2, 3, 4])
