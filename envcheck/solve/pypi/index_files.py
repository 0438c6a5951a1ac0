"""Find the files that an index has of pinned releases."""

import json
from collections.abc import Sequence
from pathlib import Path

from envcheck.base.errors import CouldNotTell, NoSolution
from envcheck.base.files import agent_script
from envcheck.base.platforms import series
from envcheck.base.values import replace
from envcheck.project.locks import Artifact, LockedPackage
from envcheck.solve.pypi import old_pip, uv_solver
from envcheck.solve.pypi.pip_settings import Options
from envcheck.solve.pypi.wheels import best_first
from envcheck.solve.recipes import StackBuilder


def find_files(
    pins: Sequence[LockedPackage],
    python: str,
    platform: str,
    options: Options,
    interpreter: Path | None = None,
    *,
    local: bool = True,
) -> list[LockedPackage]:
    """Return the same packages, each with its files.

    An old Python must ask for itself: `interpreter`, else conda-forge's.
    """
    wanted = [f"{package.key}=={package.version}" for package in pins if package.source is None]
    if not wanted:
        return list(pins)
    if old_pip.is_old(python):
        interpreter = interpreter or StackBuilder().build("python=" + series(python))
        files = _list_with_old_pip(wanted, interpreter, options, local)
    else:
        files = uv_solver.list_files(wanted, python, platform, options, interpreter, local=local)
    for package in pins:
        if package.source is None and not files.get(package.key):
            raise NoSolution(
                f"the index has no file of {package.name} {package.version} for Python {python} on {platform}"
            )
    return [
        item if item.source else replace(item, files=best_first(files[item.key], python, platform)) for item in pins
    ]


def portable(packages: Sequence[LockedPackage], python: str, platform: str, options: Options) -> list[LockedPackage]:
    """Return the packages with the index's address in place of a local copy of the same file."""
    local = [item for item in packages if any(file.url.startswith("file:") for file in item.files)]
    elsewhere: dict[str, LockedPackage] = {}
    groups = [local] if local else []
    for group in groups:
        try:
            for old, new in zip(group, find_files(group, python, platform, options, local=False), strict=True):
                if old.files[0].sha256 in {file.sha256 for file in new.files}:
                    elsewhere[new.key] = new
        except NoSolution:  # One of them is only local, which must not keep the others so.
            if len(group) > 1:
                groups += [[item] for item in group]
        except CouldNotTell:  # With no network, the local files are all there is.
            break
    return [elsewhere.get(package.key, package) for package in packages]


def _list_with_old_pip(
    pins: Sequence[str], python: Path, options: Options, local: bool
) -> dict[str, tuple[Artifact, ...]]:
    script = agent_script("resolving/envcheck_old_index.py")
    with old_pip.with_tools(python, old_pip.PIP_TOOLS, options, local=local) as run:
        listed = json.loads(run([script, *pins], "list the files of the pip packages").stdout.splitlines()[-1])
    return {name: tuple(uv_solver.artifact_from(item, Path()) for item in items) for name, items in listed.items()}
