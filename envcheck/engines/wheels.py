"""Wheels: which one suits a Python and a platform, and empty ones that stand in for conda's packages."""

import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from packaging import tags
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from envcheck.model.locks import Artifact

_LEGACY_MANYLINUX = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}


def best_first(files: Sequence[Artifact], python: str, platform: str) -> tuple[Artifact, ...]:
    """The files in the order in which pip would prefer them."""
    order = _tag_order(python, platform)
    ranked = []
    for file in files:
        rank = len(order) + 1
        if file.file_name.endswith(".whl"):
            try:
                fitting = [order[tag] for tag in parse_wheel_filename(unquote(file.file_name))[3] if tag in order]
            except InvalidWheelFilename:
                fitting = []
            rank = min(fitting, default=len(order))
        ranked.append((rank, file.file_name, file))
    return tuple(file for *_, file in sorted(ranked, key=lambda item: item[:2]))


@cache
def _tag_order(python: str, platform: str) -> dict[tags.Tag, int]:
    major, minor = (int(part) for part in python.split(".")[:2])
    system, _, machine = platform.partition("-")
    machine = {"64": "x86_64", "32": "i686"}.get(machine, machine)
    if system == "linux":
        names = [
            name
            for glibc in range(28, 4, -1)
            for name in (f"manylinux_2_{glibc}", _LEGACY_MANYLINUX.get(glibc))
            if name
        ]
        platforms = [f"{name}_{machine}" for name in (*names, "linux")]
    elif system == "osx":
        platforms = list(tags.mac_platforms((13, 0), machine))
    else:
        platforms = [{"x86_64": "win_amd64", "i686": "win32"}.get(machine, f"win_{machine}")]
    suffix = "mu" if (major, system) == (2, "linux") else "m" if (major, minor) < (3, 8) else ""
    ordered = [*tags.cpython_tags((major, minor), [f"cp{major}{minor}{suffix}"], platforms)]
    ordered += tags.compatible_tags((major, minor), f"cp{major}{minor}", platforms)
    return {tag: index for index, tag in reversed(list(enumerate(ordered)))}


def write_stand_in(folder: Path, name: str, version: str) -> Path:
    """A wheel with only a name and a version. A resolver that is held to it never fetches or builds the real one."""
    stem = f"{name.replace('-', '_')}-{version}"
    path = folder / f"{stem}-999999-py2.py3-none-any.whl"  # pip prefers the highest build number.
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(
            f"{stem}.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py2-none-any\nTag: py3-none-any\n",
        )
        wheel.writestr(f"{stem}.dist-info/RECORD", "")
    return path
