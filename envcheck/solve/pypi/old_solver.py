"""Resolve PyPI packages for Python 2.7 and 3.5 with pip-tools, run by that Python.

uv would build their metadata with a newer one, and lose the dependencies that `sys.version_info` chooses.
"""

import datetime
import re
from pathlib import Path

from envcheck.base.errors import InstallFailed
from envcheck.base.files import agent_script, scratch
from envcheck.base.names import canonical
from envcheck.base.values import replace
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement, Source
from envcheck.solve.git import commit_of
from envcheck.solve.pypi import old_pip
from envcheck.solve.pypi.index_files import find_files
from envcheck.solve.pypi.pip_request import PipRequest, requirement_line
from envcheck.solve.pypi.wheels import write_stand_in

_MOST_RETRIES = 20
_PLAIN_OUTPUT = (
    "--allow-unsafe",
    "--no-header",
    "--no-annotate",
    "--no-emit-index-url",
    "--no-emit-find-links",
    "--no-emit-trusted-host",
)


def resolve(request: PipRequest, python: Path) -> list[LockedPackage]:
    """Return the packages that pip must add to what conda provides."""
    options = list(request.options)
    if request.as_of:  # A date means the newest release of that day, though a far older one may have a wheel.
        options.append(("--prefer-binary", "0"))
    with scratch() as folder, old_pip.with_tools(python, old_pip.PIP_TOOLS, options) as run:
        direct: list[LockedPackage] = []
        lines = []
        for index, item in enumerate(request.pinned(item) for item in request.requirements if not item.constraint):
            if item.source:
                package, wheel = _built(item, item.source, folder / f"direct-{index}", run)
                direct.append(replace(package, platform=request.platform))
                item = replace(item, name=package.name, named=True, source=Source("url", wheel.as_uri()))
            lines.append(requirement_line(item))
        for name, version in request.provided.items():
            write_stand_in(folder, name, version)
        constraints = [requirement_line(replace(item, extras=())) for item in request.requirements if item.constraint]
        constraints += [f"{name}=={version}" for name, version in request.provided.items()]
        (folder / "constraints.txt").write_text("\n".join([*constraints, *request.constraints]), "utf-8")
        (folder / "requirements.in").write_text("\n".join(["-c constraints.txt", *lines]), "utf-8")
        (folder / "pins.txt").write_text(
            "\n".join(f"{item.key}=={item.version}" for item in request.keep if item.source is None)
        )
        # Its cache of dependencies must not outlive the stand-ins.
        arguments = [
            f"--cache-dir={folder / 'cache'}",
            f"--find-links={folder}",
            f"--output-file={folder / 'pins.txt'}",
            *_PLAIN_OUTPUT,
        ]
        if ("--pre", "") in request.options:
            arguments.append("--pre")
        _compile(run, [*_dating(request), *arguments], folder)
        pins = re.findall(
            r"^([\w.-]+)(?:\[[^\]]*\])?==([^\s;]+)", (folder / "pins.txt").read_text("utf-8"), re.MULTILINE
        )
    taken = {*request.provided, *(package.key for package in direct)}
    indexed = [
        LockedPackage(canonical(name), version, "pip", request.platform)
        for name, version in pins
        if canonical(name) not in taken
    ]
    return [
        *find_files(indexed, request.python, request.platform, request.options, python),
        *map(request.as_asked, direct),
    ]


def _dating(request: PipRequest) -> tuple[str, str]:
    """Return the moment to resolve as of, and the packages that it does not apply to, as the agent takes them."""
    if request.as_of is None:
        return "", ""
    undated = [item.key for item in request.requirements if item.version.startswith("==")]
    undated += request.provided
    if not old_pip.is_old(request.python):  # The tools of an early day may not run on a later Python.
        undated += ["setuptools", "pip", "wheel"]
    return request.as_of.astimezone(datetime.UTC).isoformat(), ",".join(undated)


def _compile(run: old_pip.PipRunner, arguments: list[str], folder: Path) -> None:
    """An index that does not say which Python a release needs offers ones that are too new: step back from each."""
    for remaining in reversed(range(_MOST_RETRIES)):
        try:
            script = agent_script("resolving/envcheck_old_compile.py")
            run([script, *arguments, "--verbose", str(folder / "requirements.in")], "resolve the pip packages")
            return
        except InstallFailed as error:
            name = re.search(r"Package '([\w.-]+)' requires a different Python", error.detail or "")
            tried = re.findall(r"found candidate ([\w.-]+)(?:\[.*?\])?==(\S+)", error.output)
            versions = [version for found, version in tried if name and canonical(found) == canonical(name[1])]
            if not (name and versions and remaining):
                raise
            with open(folder / "constraints.txt", "a", encoding="utf-8") as stream:
                stream.write(f"\n{name[1]}<{versions[-1]}")


def _built(
    requirement: Requirement, source: Source, folder: Path, run: old_pip.PipRunner
) -> tuple[LockedPackage, Path]:
    """Build a repository, an archive or a local project, which is the only way to learn its name and version."""
    if source.kind == "vcs":
        source = replace(source, commit=commit_of(source))
    line = requirement_line(replace(requirement, extras=(), named=False, source=replace(source, editable=False)))
    run([old_pip.SCRIPT, "wheel", "--no-deps", f"--wheel-dir={folder}", line], f"build {requirement.name}")
    (wheel,) = folder.glob("*.whl")
    name, version = wheel.name.split("-")[:2]
    return LockedPackage(canonical(name), version, "pip", source=source), wheel
