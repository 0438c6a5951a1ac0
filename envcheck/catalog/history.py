"""Read the shipped facts about real releases. `make history` measures them."""

import lzma

from envcheck.catalog.loading import shipped_folder


def conda_python_packages() -> frozenset[str]:
    """Return the names of conda-forge's packages that hold Python code."""
    return frozenset(lzma.decompress((shipped_folder("history") / "conda-python.txt.xz").read_bytes()).decode().split())
