"""Resolve PyPI packages with uv."""

import hashlib
import platform as host
import re
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from envcheck.engines import old_pip
from envcheck.engines.pip_request import PipRequest, requirement_line
from envcheck.engines.pip_settings import Options
from envcheck.engines.uv import uv
from envcheck.engines.wheels import best_first, write_stand_in
from envcheck.host.files import scratch
from envcheck.host.machine import this_platform
from envcheck.model.errors import EnvcheckError
from envcheck.model.locks import Artifact, LockedPackage
from envcheck.model.names import canonical
from envcheck.model.platforms import uv_triple
from envcheck.model.requirements import Source
from envcheck.target.distributions import path_of_url

_NO_EXTRA = re.compile(r"The package `([\w.-]+)[^`]*` does not have an extra")


def resolve(request: PipRequest, builder: Path | None = None) -> list[LockedPackage]:
    """The packages that pip must add to what conda provides. `builder` is the Python for source distributions."""
    real: set[str] = set()  # Provided packages whose extras are wanted: only their real metadata has those.
    while True:
        with scratch() as folder:
            constraints = [
                requirement_line(replace(item, extras=())) for item in request.requirements if item.constraint
            ]
            for name, version in request.provided.items():
                constraints.append(
                    f"{name}=={version}"
                    if name in real
                    else f"{name} @ {write_stand_in(folder, name, version).as_uri()}"
                )
            (folder / "constraints.txt").write_text("\n".join([*constraints, *request.constraints]), "utf-8")
            kept = [{"name": item.key, "version": item.version} for item in request.keep if item.source is None]
            (folder / "pylock.toml").write_text(
                tomli_w.dumps({"lock-version": "1.0", "created-by": "envcheck", "packages": kept}), "utf-8"
            )
            arguments = [
                "--constraints=constraints.txt",
                f"--python={builder or sys.executable}",
                *_platform(request.platform),
            ]
            arguments += [f"--upgrade-package={name}" for name in request.update]
            if request.as_of:  # An old setuptools cannot build with today's Python.
                arguments += [
                    f"--exclude-newer={request.as_of.isoformat()}",
                    "--exclude-newer-package=setuptools=false",
                ]
            lines = [requirement_line(request.pinned(item)) for item in request.requirements if not item.constraint]
            entries, said = _compile(folder, lines, request.python, arguments, request.options)
            packages = [
                _package(entry, folder, request.platform) for entry in entries if entry["name"] not in request.provided
            ]
        wanted = {canonical(name) for name in _NO_EXTRA.findall(said)} & request.provided.keys()
        if wanted <= real:
            break
        real |= wanted
    packages = [replace(item, files=best_first(item.files, request.python, request.platform)) for item in packages]
    return [request.as_asked(package) for package in packages]


def list_files(
    pins: Sequence[str], python: str, platform: str, options: Options, *, local: bool
) -> dict[str, tuple[Artifact, ...]]:
    """The files of pinned releases that suit a Python and a platform. Nothing is built."""
    with scratch() as folder:
        arguments = ["--no-deps", f"--python={sys.executable}", *_platform(platform)]
        entries, _ = _compile(folder, pins, python, arguments, options, local=local)
        return {entry["name"]: _package(entry, folder, platform).files for entry in entries}


def newest(name: str, specifier: str, python: str, options: Options = (), *, anywhere: bool = False) -> str:
    """The newest release that meets a specifier and is neither yanked nor a pre-release, unless nothing else does."""
    with scratch() as folder:
        arguments = [
            "--no-deps",
            f"--python={sys.executable}",
            *["--universal", "--fork-strategy=fewest"] * (anywhere or old_pip.is_old(python)),
        ]
        entries, _ = _compile(folder, [name + specifier], python, arguments, options)
    return str(entries[0]["version"])


def _compile(
    folder: Path, lines: Sequence[str], python: str, arguments: Sequence[str], options: Options, *, local: bool = True
) -> tuple[list[dict[str, Any]], str]:
    (folder / "requirements.in").write_text("\n".join(lines), "utf-8")
    command = [
        "pip",
        "compile",
        "requirements.in",
        "--output-file=pylock.toml",
        "--no-header",
        "--no-sources",
        f"--python-version={python}",
        *arguments,
    ]
    finished = uv(command, options, what="resolve the pip packages", cwd=folder, local=local)
    return tomllib.loads((folder / "pylock.toml").read_text("utf-8")).get("packages", []), finished.stderr


def _platform(platform: str) -> list[str]:
    """A fixed baseline, so that a lock does not depend on this machine, unless this machine is below it."""
    triple = uv_triple(platform)
    if platform == this_platform():
        library, version = host.libc_ver()
        if triple is None or (sys.platform == "linux" and (library != "glibc" or int(version.split(".")[1]) < 28)):
            return []
    if triple is None:
        raise EnvcheckError(
            f"pip packages for {platform} can be resolved only on {platform}", hint="run `envcheck lock` there"
        )
    return [f"--python-platform={triple}"]


def _package(entry: dict[str, Any], folder: Path, platform: str) -> LockedPackage:
    source = None
    if vcs := entry.get("vcs"):
        source = Source(
            "vcs", f"git+{vcs['url']}", vcs.get("requested-revision"), vcs["commit-id"], vcs.get("subdirectory")
        )
    elif directory := entry.get("directory"):
        source = Source("path", str((folder / directory["path"]).resolve()), editable=directory.get("editable", False))
    elif archive := entry.get("archive"):
        file = artifact_from(archive, folder)
        source = Source("url", file.url, subdirectory=archive.get("subdirectory"), sha256=file.sha256)
    files = tuple(artifact_from(item, folder) for item in [*entry.get("wheels", ()), entry.get("sdist")] if item)
    return LockedPackage(entry["name"], entry.get("version", "0"), "pip", platform, files=files, source=source)


def artifact_from(item: dict[str, Any], folder: Path) -> Artifact:
    """A file as pylock.toml describes it. A local one that has no hash is hashed."""
    url = item.get("url") or (folder / item["path"]).resolve().as_uri()
    sha256 = item.get("hashes", {}).get("sha256")
    if sha256 is None and url.startswith("file:"):
        with open(path_of_url(url), "rb") as stream:
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    return Artifact(url.partition("#")[0], sha256, None if sha256 else item.get("hashes", {}).get("md5"))
