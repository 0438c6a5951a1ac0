"""Open a new folder that holds one other file, in the mode that should destroy nothing."""

import os
import tempfile

import zarr
from envcheck_probe import expect


def probe():
    # type: () -> None
    folder = tempfile.mkdtemp(dir=".")
    notes = os.path.join(folder, "notes.txt")
    open(notes, "w").close()
    zarr.open(folder, mode="a")
    expect(os.path.exists(notes), "the other file is kept", "it was deleted")
