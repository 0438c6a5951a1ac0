"""Resolve PyPI packages with uv."""

import contextlib
import hashlib
import platform as host
import re
import sys
import tomllib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w

from envcheck.base.errors import EnvcheckError, InstallFailed, NoSolution
from envcheck.base.files import scratch
from envcheck.base.machine import this_platform
from envcheck.base.names import PLACEHOLDERS, canonical
from envcheck.base.platforms import uv_triple
from envcheck.base.values import replace
from envcheck.base.versions import is_newer
from envcheck.project.locks import Artifact, LockedPackage
from envcheck.project.requirements import Source
from envcheck.project.target.distributions import path_of_url
from envcheck.solve.pypi import old_pip
from envcheck.solve.pypi.build_needs import learn_needs, torch_bound, with_needs
from envcheck.solve.pypi.old_metadata import mend_refused, with_mended
from envcheck.solve.pypi.pip_request import PipRequest, requirement_line
from envcheck.solve.pypi.pip_settings import Options
from envcheck.solve.pypi.uv import not_built, uv
from envcheck.solve.pypi.uv_project import write_project
from envcheck.solve.pypi.wheels import best_first, write_stand_in
from envcheck.solve.system import MACOS, System

_YANKED = re.compile(r'`([\w.-]+)==[^`]+` is yanked(?: \(reason: "(.*)"\))?')
_MANYLINUX = (17, 28, *range(31, 41))  # The floors that uv can solve for.
_NO_EXTRA = re.compile(r"The package `([\w.-]+)[^`]*` does not have an extra")


def resolve(request: PipRequest, builder: Path | None = None) -> list[LockedPackage]:
    """Return the packages that pip must add to what conda provides. `builder` is the Python for source distributions.

    uv may keep the newest numpy by going back to a numba that has no wheel. Where wheels solve too, they are taken.
    Nothing moves for the sake of another package's need that is plain Python, since that builds anywhere.
    """
    pinned = {item.key for item in request.requirements if item.source or re.fullmatch(r"===?[^,*]+", item.version)}
    pinned |= {item.key for item in request.keep} | {
        value for option, value in request.options if option == "--no-binary"
    }

    def with_wheels_of(names: set[str]) -> list[LockedPackage]:
        options = [*request.options, *(("--only-binary", name) for name in sorted(names))]
        return resolve(replace(request, options=options), builder)

    tried = {value for option, value in request.options if option == "--only-binary"}
    if request.as_of and not tried:
        # Only a solve that fails names the old releases that uv refuses. With sources it would fail much later.
        with contextlib.suppress(EnvcheckError):
            _resolve(replace(request, options=[*request.options, ("--only-binary", ":all:")]), builder)
    try:
        packages = _keeping_pins(request, builder)
    except InstallFailed as error:
        if names := not_built(error) - pinned - tried:
            with contextlib.suppress(NoSolution, InstallFailed):
                return with_wheels_of(names)
        raise
    unbuilt = {item.key: item for item in packages if item.files and not item.files[0].file_name.endswith(".whl")}
    for name in sorted(unbuilt.keys() - pinned - tried) if ":all:" not in pinned else ():
        with contextlib.suppress(NoSolution, InstallFailed):
            built = one_release(name, request.python, [*request.options, ("--only-binary", name)], [], request)
            is_asked_for = any(item.key == name for item in request.requirements)
            needs_a_compiler = not built.files[0].file_name.endswith("-any.whl")
            if (is_asked_for or needs_a_compiler) and is_newer(built.version, unbuilt[name].version, "pip"):
                found = with_wheels_of({name})
                if not any(item.key == name and is_newer(unbuilt[name].version, item.version, "pip") for item in found):
                    return found
    return packages


def _keeping_pins(request: PipRequest, builder: Path | None) -> list[LockedPackage]:
    """Resolve, and put back the earlier lock's releases if they moved for no reason.

    uv rules out a release that it is told to prefer, where the first index that has it has no file for this Python.
    """
    earlier = {item.key: item.version for item in request.keep if item.source is None}
    unpreferred = replace(request, keep=[item for item in request.keep if item.source])
    try:
        packages = _resolve(request, builder)
    except NoSolution:
        if not earlier:
            raise
        packages = _resolve(unpreferred, builder)
    found = {item.key: item.version for item in packages if item.source is None}
    if any(earlier.get(name, version) != version for name, version in found.items()):
        pins = [f"{name}=={version}" for name, version in (found | earlier).items() if name not in request.provided]
        with contextlib.suppress(NoSolution, InstallFailed):
            return _resolve(replace(unpreferred, constraints=[*request.constraints, *pins]), builder)
    return packages


def _resolve(request: PipRequest, builder: Path | None) -> list[LockedPackage]:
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
            for name, meant in PLACEHOLDERS.items() if request.mend_names else ():
                constraints.append(f"{name} @ {write_stand_in(folder, name, '0.0', meant).as_uri()}")
            (folder / "constraints.txt").write_text("\n".join([*constraints, *request.constraints]), "utf-8")
            kept = [{"name": item.key, "version": item.version} for item in request.keep if item.source is None]
            (folder / "pylock.toml").write_text(
                tomli_w.dumps({"lock-version": "1.0", "created-by": "envcheck", "packages": kept}), "utf-8"
            )
            arguments = [
                f"--python={builder or sys.executable}",
                *_platform(request.platform, request.system),
            ]
            if constraints or request.constraints:  # uv warns of an empty file.
                arguments.append("--constraints=constraints.txt")
            arguments += [f"--upgrade-package={name}" for name in request.update]
            if request.as_of:  # An old setuptools cannot build with today's Python.
                arguments += [
                    f"--exclude-newer={request.as_of.isoformat()}",
                    "--exclude-newer-package=setuptools=false",
                ]
            lines = [requirement_line(request.pinned(item)) for item in request.requirements if not item.constraint]
            compile_with = partial(_compile, folder, lines, request.python, arguments, macos=request.system.macos)
            bound = torch_bound(request.torch_for_builds())
            try:
                entries, said = compile_with([*request.options, *bound])
            except NoSolution as error:
                if not (bound and "build-system.requires" in error.output):
                    raise
                entries, said = compile_with(request.options)  # A release asks for another torch to build with.
            packages = [
                _package(entry, folder, request.platform) for entry in entries if entry["name"] not in request.provided
            ]
        wanted = {canonical(name) for name in _NO_EXTRA.findall(said)} & request.provided.keys()
        if wanted <= real:
            break
        real |= wanted
    packages = [replace(item, files=best_first(item.files, request.python, request.platform)) for item in packages]
    yanked = {canonical(name): why or "no reason is given" for name, why in _YANKED.findall(said)}
    return [replace(request.as_asked(item), yanked=yanked.get(item.key)) for item in packages]


def list_files(
    pins: Sequence[str], python: str, platform: str, options: Options, interpreter: Path | None, *, local: bool
) -> dict[str, tuple[Artifact, ...]]:
    """Return the files of pinned releases that suit a Python and a platform. Nothing is built."""
    with scratch() as folder:
        arguments = [
            "--no-deps",
            f"--python={interpreter or sys.executable}",
            *_platform(platform, System() if platform != this_platform() else None),
        ]
        entries, _ = _compile(folder, pins, python, arguments, options, local=local)
        return {entry["name"]: _package(entry, folder, platform).files for entry in entries}


def newest(
    name: str,
    specifier: str,
    python: str,
    options: Options = (),
    *,
    anywhere: bool = False,
    request: PipRequest | None = None,
) -> str:
    """Return the newest release that meets a specifier and is neither yanked nor a pre-release, if any is."""
    flags = ["--universal", "--fork-strategy=fewest"] if anywhere or old_pip.is_old(python) else []
    return one_release(name + specifier, python, options, flags, request).version


def one_release(
    spec: str, python: str, options: Options, flags: Sequence[str], request: PipRequest | None = None
) -> LockedPackage:
    """Return the release that uv picks for one requirement, for the platform and the date of a request."""
    arguments = ["--no-deps", f"--python={sys.executable}", *flags]
    if request:
        arguments += _platform(request.platform, request.system)
        if request.as_of:
            arguments += [f"--exclude-newer={request.as_of.isoformat()}"]
    with scratch() as folder:
        macos = request.system.macos if request else None
        entries, _ = _compile(folder, [spec], python, arguments, options, macos=macos)
        return _package(entries[0], folder, request.platform if request else "")


def _compile(
    folder: Path,
    lines: Sequence[str],
    python: str,
    arguments: Sequence[str],
    options: Options,
    *,
    local: bool = True,
    macos: str | None = None,
) -> tuple[list[dict[str, Any]], str]:
    (folder / "requirements.in").write_text("\n".join(lines), "utf-8")
    command = ["pip", "compile", "requirements.in", "--output-file=pylock.toml", "--no-header"]
    command += [f"--python-version={python}", *arguments]
    if write_project(folder, with_needs(with_mended(options)), lines):
        command.append("pyproject.toml")
    elif not any(re.match(r"(-e )?file:", line) for line in lines):  # A local project's own sources hold.
        command.append("--no-sources")
    variables = {"MACOSX_DEPLOYMENT_TARGET": macos or MACOS}
    try:
        finished = uv(command, options, what="resolve the pip packages", cwd=folder, local=local, variables=variables)
    except EnvcheckError as error:
        if not (mend_refused(error.output, options) or learn_needs(error.output)):
            raise
        return _compile(folder, lines, python, arguments, options, local=local, macos=macos)
    return tomllib.loads((folder / "pylock.toml").read_text("utf-8")).get("packages", []), finished.stderr


def _platform(platform: str, system: System | None) -> list[str]:
    """Return uv's flag for the oldest system to serve. With none, it solves for this machine."""
    triple = uv_triple(platform)
    is_musl = sys.platform == "linux" and host.libc_ver()[0] != "glibc"
    if system is None or (platform == this_platform() and (triple is None or is_musl)):
        return []
    if triple is None:
        raise EnvcheckError(
            f"pip packages for {platform} can be resolved only on {platform}", hint="run `envcheck lock` there"
        )
    glibc = int([*system.glibc_on(platform).split("."), "0"][1])
    floor = max((minor for minor in _MANYLINUX if minor <= glibc), default=_MANYLINUX[0])
    return [f"--python-platform={triple.replace('2_28', f'2_{floor}')}"]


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
    return LockedPackage(entry["name"], entry.get("version", ""), "pip", platform, files=files, source=source)


def artifact_from(item: dict[str, Any], folder: Path) -> Artifact:
    """Return a file as pylock.toml describes it. A local one that has no hash is hashed."""
    url = item.get("url") or (folder / item["path"]).resolve().as_uri()
    sha256 = item.get("hashes", {}).get("sha256")
    if sha256 is None and url.startswith("file:"):
        with open(path_of_url(url), "rb") as stream:
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    return Artifact(url.partition("#")[0], sha256, None if sha256 else item.get("hashes", {}).get("md5"))
