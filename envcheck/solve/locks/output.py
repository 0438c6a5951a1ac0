"""Put the packages of several platforms into one lock, and write it in the format that its name asks for."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown, write_text
from envcheck.base.platforms import markers_for
from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.check.reasons import Reason, Why
from envcheck.project.formats.conda_lists import write_explicit
from envcheck.project.formats.conda_lock import write_conda_lock
from envcheck.project.formats.pinned_txt import write_pins
from envcheck.project.formats.pylock import write_pylock
from envcheck.project.locks import Lock, LockedPackage, Provenance


def output_format(path: Path, *, conda: bool, platforms: Sequence[str]) -> str:
    """Return the format for a file's name."""
    by_suffix = {".toml": "pylock", ".yml": "conda-lock", ".yaml": "conda-lock"}
    form = by_suffix.get(path.suffix.lower(), "explicit" if conda else "requirements")
    if conda != (form in ("conda-lock", "explicit")) or (conda and re.match(r"requirements.*\.txt", path.name)):
        if conda:
            what, names = ("conda packages", "conda-lock.yml, or explicit.txt for a list")
        else:
            what, names = ("PyPI packages only", "pylock.toml or requirements.txt")
        raise EnvcheckError(
            f"a lock of {what} cannot be written in that format", file=shown(path), hint=f"name it {names}"
        )
    if form == "explicit" and len(platforms) > 1:
        raise EnvcheckError("an explicit list holds one platform", file=shown(path), hint="choose it with -p")
    return form


def assemble(
    path: Path,
    form: str,
    packages: Mapping[str, Sequence[LockedPackage]],
    provenance: Provenance,
    channels: Sequence[str],
    sources: Sequence[Path],
) -> Lock:
    """Return one lock of each platform's packages."""
    flat = [item for group in packages.values() for item in group]
    direct = [(item.key, item.source) for item in flat if item.source]
    lock = Lock(
        file=shown(path),
        format=form,
        packages=tuple(flat),
        platforms=tuple(packages),
        channels=tuple(channels),
        sources=tuple(Path(os.path.relpath(source, path.parent)).as_posix() for source in sources),
        provenance=replace(
            provenance,
            refs={name: source.ref for name, source in direct if source.ref},
            editable=tuple(sorted({name for name, source in direct if source.editable and source.kind == "path"})),
        ),
    )
    if form in ("conda-lock", "explicit"):
        return lock
    markers = {platform: _marker(platform, provenance.python or "3") for platform in packages}
    return replace(
        lock,
        packages=tuple(_merged(flat, markers)),
        environments=tuple(markers.values()),
        requires_python=f"=={provenance.python}.*",
    )


def lock_text(lock: Lock, path: Path) -> str:
    """Return the text of a lock that is to lie at a path."""
    writers = {"conda-lock": write_conda_lock, "explicit": write_explicit, "pylock": write_pylock}
    held = [item for item in lock.packages if item.manager == "conda" or lock.format != "explicit"]
    lock = replace(lock, provenance=lock.provenance and replace(lock.provenance, entries=len(held)))
    return writers.get(lock.format, write_pins)(lock, Path(os.path.abspath(path.parent)))


def write_lock(lock: Lock, path: Path) -> list[Reason]:
    """Write it atomically. Returns what the format cannot hold."""
    text = lock_text(lock, path)
    write_text(path, text)
    reasons = []
    pip = [item for item in lock.packages if item.manager == "pip"]
    unhashable = [item.name for item in pip if item.source and item.source.kind != "url"]
    if lock.format == "explicit" and pip:
        reasons.append(Reason(Why.PIP_LEFT_OUT, facts={"names": some((item.name for item in pip), 20)}, file=lock.file))
    if lock.format == "requirements" and unhashable:
        reasons.append(Reason(Why.NO_HASHES, facts={"names": some(unhashable)}, file=lock.file))
    if local := [item.name for item in lock.packages if _stays_here(item, text)]:
        reasons.append(Reason(Why.LOCAL_FILE, facts={"names": some(dict.fromkeys(local))}, file=lock.file))
    return reasons


def _stays_here(package: LockedPackage, text: str) -> bool:
    """Return whether a lock's text gives a package by a path of this machine."""
    addresses = [file.url for file in package.files[:1]] + ([package.source.url] if package.source else [])
    return any("file:///" in address and address.partition("file:///")[2] in text for address in addresses)


def _marker(platform: str, python: str) -> str:
    values = markers_for(platform, python)
    return f"sys_platform == '{values['sys_platform']}' and platform_machine == '{values['platform_machine']}'"


def _merged(packages: Sequence[LockedPackage], markers: Mapping[str, str]) -> list[LockedPackage]:
    """One entry for each version, with a marker unless every platform has it."""
    groups: dict[tuple[object, ...], list[LockedPackage]] = {}
    for item in packages:
        groups.setdefault((item.key, item.version, item.source), []).append(item)
    return [
        replace(
            group[0],
            platform=None,
            files=tuple(dict.fromkeys(file for item in group for file in item.files)),
            marker=None
            if len(group) == len(markers)
            else " or ".join(f"({markers[item.platform or '']})" for item in group),
        )
        for group in groups.values()
    ]
