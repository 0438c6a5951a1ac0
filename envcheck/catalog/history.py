"""Read the shipped facts about real releases. `make history` measures them."""

import lzma
import tomllib
from functools import cache

from envcheck.catalog.loading import shipped_folder
from envcheck.model.names import canonical


def conda_python_packages() -> frozenset[str]:
    """Return the names of conda-forge's packages that hold Python code."""
    return frozenset(lzma.decompress((shipped_folder("history") / "conda-python.txt.xz").read_bytes()).decode().split())


@cache
def _distributions() -> dict[str, str]:
    table = tomllib.loads((shipped_folder("history") / "modules.toml").read_text("utf-8"))
    return {name.replace("-", "_"): name for name in table["same"].split()} | dict(table["other"])


def distribution_of(module: str) -> str | None:
    """Return the distribution on PyPI that a top-level module is known to come from."""
    return _distributions().get(module)


def is_known_distribution(name: str) -> bool:
    """Return whether the shipped table has a distribution, so that its name is no guess."""
    return canonical(name) in _distributions().values()
