"""Hash the installed files, and compare them with what conda and pip recorded."""

import base64
import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from envcheck.base.machine import usable_cores
from envcheck.project.target.conda_meta import read_paths
from envcheck.project.target.distributions import installer, recorded_files
from envcheck.project.target.installed import CondaPackage, Distribution, Inventory
from envcheck.project.target.overlaps import ACCIDENTAL

Owner = tuple[str, str]

_BLOCK = 1 << 20
_LARGE = 1 << 16


class ChangedFile(Struct, frozen=True):
    """An installed file that is not as its package recorded it."""

    manager: str
    package: str
    path: str
    state: str


def changed_files(inventory: Inventory, *, hashing: bool = True) -> tuple[ChangedFile, ...]:
    """Return the files that are `changed` or `gone`. Bytecode is left out: Python rewrites it."""
    owners: dict[str, list[Owner]] = defaultdict(list)
    allowed: dict[str, set[str | None]] = defaultdict(set)  # Several packages may ship one file. None allows anything.
    sizes: dict[str, int] = {}
    listed = [(("conda", item.name), _conda_files(item, inventory)) for item in inventory.conda]
    listed += [
        (("pip", key), _pip_files(item))
        for key, item in inventory.python.items()
        if not item.owner and item.place == "environment" and not _is_the_systems(item, inventory)
    ]
    for owner, files in listed:
        for path, digest, size in files:
            if not path.endswith((".pyc", ".pyo", "__pycache__")):
                owners[path].append(owner)
                allowed[path].add(digest if hashing else None)
                sizes[path] = size

    def check(paths: list[str]) -> list[tuple[str, str]]:
        return [(path, state) for path in paths if (state := _state(path, allowed[path]))]

    # Hashing a large file frees the interpreter; small files on several threads would only queue for it.
    large = sorted((path for path in owners if sizes[path] >= _LARGE), key=sizes.__getitem__, reverse=True)
    workers = min(usable_cores(), 8)
    with ThreadPoolExecutor(workers) as pool:
        parts = pool.map(check, [large[start::workers] for start in range(workers)])
        bad = check([path for path in owners if sizes[path] < _LARGE]) + [item for part in parts for item in part]
    prefix = os.path.realpath(inventory.target.prefix)
    return tuple(
        ChangedFile(*owner, os.path.relpath(path, prefix), state)
        for path, state in sorted(bad)
        for owner in owners[path]
    )


def _is_the_systems(distribution: Distribution, inventory: Inventory) -> bool:
    """A Linux distribution patches and moves files after their hashes are recorded."""
    return inventory.target.kind == "system" and installer(distribution.path) not in ("pip", "uv")


def _state(path: str, allowed: set[str | None]) -> str | None:
    if None in allowed:
        return None if os.path.lexists(path) else "gone"
    digest = hashlib.sha256()
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0))
        try:
            while block := os.read(descriptor, _BLOCK):
                digest.update(block)
        finally:
            os.close(descriptor)
    except FileNotFoundError:
        return "gone"
    except OSError:
        return "unreadable"
    return None if digest.hexdigest() in allowed else "changed"


def _conda_files(package: CondaPackage, inventory: Inventory) -> Iterator[tuple[str, str | None, int]]:
    prefix = os.path.realpath(inventory.target.prefix)
    names, entries = read_paths(package.record)
    by_path = {entry.get("_path"): entry for entry in entries}
    for name in names:
        # Some installers keep a noarch package's own spelling of the path.
        entry = by_path.get(name) or by_path.get("site-packages/" + name.partition("/site-packages/")[2]) or {}
        digest = entry.get("sha256_in_prefix") or (None if entry.get("prefix_placeholder") else entry.get("sha256"))
        if entry.get("path_type") != "directory":
            yield (
                prefix + os.sep + name,
                digest if entry.get("path_type") != "softlink" else None,
                entry.get("size_in_bytes") or 0,
            )


def _pip_files(distribution: Distribution) -> Iterator[tuple[str, str | None, int]]:
    folder = os.path.dirname(distribution.path)
    for name, recorded, size in recorded_files(distribution.path):
        if name.split("/")[0] not in ACCIDENTAL:
            # pip before 21 rewrites a script's first line after it has taken the hash.
            algorithm, _, value = ("" if name.startswith("../") else recorded).partition("=")
            try:
                digest = value if len(value) == 64 else base64.urlsafe_b64decode(value + "==").hex()
            except ValueError:
                digest = ""
            yield (
                os.path.normpath(os.path.join(folder, name)),
                digest if algorithm == "sha256" and digest else None,
                size,
            )
