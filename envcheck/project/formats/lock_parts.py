"""What the readers and writers of several lock formats have in common."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from envcheck.base.files import repository_root
from envcheck.base.names import pypi_name
from envcheck.base.report import Finding
from envcheck.base.text import without_secrets
from envcheck.base.values import replace
from envcheck.project.formats.notes import Line, quoted
from envcheck.project.formats.pip_spec import source_at
from envcheck.project.locks import Artifact, LockedPackage, Provenance, split_archive_name
from envcheck.project.requirements import Source
from envcheck.project.target.distributions import path_of_url

HEADER = "# Written by `envcheck lock`. Install it with `envcheck sync`; do not edit it."

_NAME = re.compile(r"\w[\w.-]*")
_VERSION = re.compile(r"[\w.+!*-]*")


def conda_package(url: str, line: Line, platform: str | None, sha256: str | None, md5: str | None) -> LockedPackage:
    """Return a conda package, from its address."""
    artifact = Artifact(url, sha256, md5)
    name, version, build = split_archive_name(artifact.file_name)
    if not (build and url.count("/") >= 2 and artifact.file_name.endswith((".conda", ".tar.bz2"))):
        raise line.error(
            f"{quoted(url)} is not the address of a conda package",
            "it must end in PLATFORM/NAME-VERSION-BUILD.conda or .tar.bz2",
        )
    return LockedPackage(name, version, "conda", platform, files=(artifact,), line=line.number)


def check_packages(packages: Sequence[LockedPackage], file: str) -> Iterator[Finding]:
    """Refuse entries that a child process could take for options, and flag what both managers install."""
    from_conda = {
        (item.platform, item.categories, pypi_name(item.name)): item for item in packages if item.manager == "conda"
    }
    flagged = set()
    for package in packages:
        addresses = [item.url for item in package.files] + ([package.source.address()] if package.source else [])
        texts = [*addresses, *(item.sha256 or "" for item in package.files)]
        if (
            not _NAME.fullmatch(package.name)
            or not _VERSION.fullmatch(package.version)
            or re.search(r"[\x00-\x1f]|\s-", "".join(texts))
        ):
            message = (
                f"the entry {quoted(f'{package.name} {package.version}')} has a name, "
                "version or address that no package can have"
            )
            raise Line(file, package.line, []).error(
                message, "restore the lock from version control, or delete it and lock again"
            )
        other = None
        if package.manager == "pip":
            other = from_conda.get((package.platform, package.categories, package.key))
        if other and package.key not in flagged:
            flagged.add(package.key)
            message = (
                f"{package.name} is locked twice: {other.version} from conda, "
                f"which pip overwrites with {package.version}"
            )
            yield Finding(
                "input", "warning", message, package.name, file=file, line=package.line, hint="run `envcheck lock`"
            )


def locked_source(address: str, name: str, folder: Path, provenance: Provenance | None) -> Source:
    """Return a source as a lock spells it: the revision is the commit, and the provenance has the ref that it came
    from.
    """
    source = source_at(address, folder, editable=provenance is not None and name in provenance.editable)
    if source.kind == "vcs" and source.pinned_commit:
        ref = provenance.refs.get(name) if provenance else None
        return replace(source, commit=source.pinned_commit, ref=ref)
    return source


def relative_path(path: str, folder: Path) -> str:
    """Return a local project's place, from the lock's folder."""
    relative = Path(os.path.relpath(path, folder)).as_posix()
    return relative if relative.startswith(".") else f"./{relative}"


def path_in_project(url: str, folder: Path) -> str | None:
    """Return a file's place from the lock's folder, if it lies in the same repository or under that folder."""
    if not url.startswith("file:"):
        return None
    path = path_of_url(url)
    is_inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(repository_root(folder)))
    return relative_path(os.path.realpath(path), Path(os.path.realpath(folder))) if is_inside else None


def stored_address(source: Source, folder: Path) -> str:
    """Return a source's address as a lock spells it."""
    if source.kind == "path":
        return f"file:{relative_path(source.url, folder)}"
    if source.kind == "url" and not source.subdirectory and (path := path_in_project(source.url, folder)):
        return f"file:{path}"
    return without_secrets(source.address())
