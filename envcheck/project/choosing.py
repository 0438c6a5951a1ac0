"""Choose, among a project's files, those that describe a target or that are to be locked."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from envcheck.drift.requirements import Checker
from envcheck.formats.documents import merge, read_document
from envcheck.host.files import shown
from envcheck.model.errors import EnvcheckError
from envcheck.model.inventory import Inventory
from envcheck.model.locks import Lock
from envcheck.model.names import canonical
from envcheck.model.project import Declared, Project
from envcheck.model.report import Finding, PassedOver
from envcheck.model.requirements import Manifest
from envcheck.project.declared import TOOLS, for_target, read_declared
from envcheck.project.files import ENVIRONMENT_FILES, LOCK_FILES, find_file, script_with_block, search_path
from envcheck.target import layout
from envcheck.target.tools import is_owned

_METADATA_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
_SOURCE_FILES = (*ENVIRONMENT_FILES, "pixi.toml", "requirements.txt", "requirements.in", *_METADATA_FILES)


def declared_for(inventory: Inventory, project: Project, named: Sequence[Path] = ()) -> Declared:
    """Return what is asked of a target: by the named files, else by those of the project that belong to it."""
    if paths := named or project.files:
        declared = read_declared(paths, with_sources=not named, conda=inventory.target.kind == "conda")
    else:
        declared = _chosen(inventory)
    places = (str(folder / name) for folder in search_path() for name in (*_SOURCE_FILES, *LOCK_FILES))
    return for_target(replace(declared, looked_at=(*declared.looked_at, *places)), inventory)


def files_to_lock(project: Project) -> list[Path]:
    """Return the files that `lock` solves when none is named."""
    if paths := list(project.files) or _conda_file() or _pixi_file():
        return paths
    metadata = _metadata_files()
    if metadata and any(lock.format in TOOLS for lock in read_declared(metadata).locks):
        return metadata
    if path := find_file(["requirements.in", "requirements.txt"]):
        return [path]
    return metadata or _last_resort(())


def declares_anything() -> bool:
    """Return whether the project has any file that lists packages."""
    return bool(
        _conda_file()
        or _pixi_file()
        or _metadata_files()
        or find_file(["requirements.txt", "requirements.in"], LOCK_FILES)
        or script_with_block(Path.cwd())
    )


def _chosen(inventory: Inventory) -> Declared:
    conda, pixi = _conda_file(), _pixi_file()
    is_conda = inventory.target.kind == "conda"
    if is_conda and (conda or pixi):
        is_pixi = not conda or (pixi and layout.is_pixi(Path(inventory.target.prefix)))
        declared = read_declared(pixi if is_pixi else conda, with_sources=True)
    else:
        declared = _for_pip(inventory) or read_declared(conda or pixi or _last_resort(LOCK_FILES), with_sources=True)
        if not (declared.locks or (declared.manifest and declared.manifest.lists_packages)) and (conda or pixi):
            declared = read_declared(conda or pixi, with_sources=True)
    return replace(declared, passed_over=(*declared.passed_over, *_others(declared)))


def _for_pip(inventory: Inventory) -> Declared | None:
    """A lock says what the environment is made from. Without one, every file holds that it may be made from."""
    choices, unread = [], []
    for find in (_metadata_files, _requirements_file):
        try:
            choices += [read_declared(paths, with_sources=True, conda=False)] if (paths := find()) else []
        except EnvcheckError as error:
            unread.append(error)
    if unread and not choices:
        raise unread[0]
    made_by_envcheck = is_owned(Path(inventory.target.prefix))
    locked = [choice for choice in choices if choice.locks]
    if locked:
        return min(locked, key=lambda choice: (choice.locks[0].format in TOOLS) == made_by_envcheck)
    manifests = [choice.manifest for choice in choices if choice.manifest]
    passed_over = []
    if len(manifests) == 2 and os.path.abspath(manifests[1].files[0]) in manifests[0].included:
        manifests.pop()
    elif len(manifests) == 2 and _is_for_developers(manifests[1], manifests[0], inventory):
        passed_over.append(PassedOver(manifests.pop().files[0], "not-installed"))
    if not manifests:
        return None
    manifest = merge(manifests)
    notes = (
        Finding("unchecked", "warning", item.message, file=item.file, line=item.line, hint=item.hint) for item in unread
    )
    looked_at = tuple(path for choice in choices for path in choice.looked_at)
    return Declared(replace(manifest, findings=(*manifest.findings, *notes)), (), looked_at, tuple(passed_over))


def _is_for_developers(listed: Manifest, metadata: Manifest, inventory: Inventory) -> bool:
    """Return whether the project was installed by itself: most of what the list adds to its needs is not there."""
    if canonical(metadata.project or "") not in inventory.python:
        return False
    needed = {item.identity for item in metadata.requirements if not item.optional}
    checker = Checker(inventory)
    outcomes = [checker.check(item).status for item in listed.requirements if item.identity not in needed]
    return outcomes.count("drifted") > outcomes.count("ok")


def _others(declared: Declared) -> Iterator[PassedOver]:
    """Yield the project's other files of requirements, each with the reason why it was not read."""
    manifest = declared.manifest
    is_conda = bool(manifest and manifest.conda) or any(lock.conda for lock in declared.locks)
    seen = {
        *declared.files,
        *(item.file for item in declared.passed_over),
        *map(shown, manifest.included if manifest else ()),
    }
    for name in (*_SOURCE_FILES, *LOCK_FILES):
        path = find_file([name])
        if path is None or shown(path) in seen or (name in _METADATA_FILES and not _mentions_packages(path)):
            continue
        if name.startswith("pixi"):
            yield PassedOver(shown(path), "for-pixi")
        elif name.endswith((".yml", ".yaml")):
            yield PassedOver(shown(path), "other-environment" if is_conda else "for-conda")
        else:
            yield PassedOver(
                shown(path), "for-pip" if is_conda else "not-locked" if declared.locks else "other-environment"
            )


def _mentions_packages(path: Path) -> bool:
    content = path.read_bytes()
    return b"dependencies" in content or b"install_requires" in content


def _conda_file() -> list[Path]:
    return list(filter(None, [find_file(ENVIRONMENT_FILES)]))


def _pixi_file() -> list[Path]:
    pyproject = find_file(["pyproject.toml"])
    in_pyproject = pyproject if pyproject and b"[tool.pixi" in pyproject.read_bytes() else None
    return list(filter(None, [find_file(["pixi.toml"]) or in_pyproject]))


def _requirements_file() -> list[Path]:
    return list(filter(None, [find_file(["requirements.txt"], ["requirements.in"])]))


def _metadata_files() -> list[Path]:
    """Return the nearest files that describe the project as a package. A file of tool settings does not."""
    for folder in search_path():
        found = []
        for path in filter(os.path.isfile, (folder / name for name in _METADATA_FILES)):
            document = read_document(path)
            if isinstance(document, Lock):
                continue
            document = document.without_pixi or document
            if document.project or document.requirements or document.findings:
                found.append(path)
            if document.lists_packages:
                break  # The build backend looks no further either.
        if found:
            return found
    return []


def _last_resort(locks: Sequence[str]) -> list[Path]:
    if path := find_file(locks) or script_with_block(Path.cwd()):
        return [path]
    raise EnvcheckError(
        "there is no environment.yml, requirements.txt, pixi.toml or pyproject.toml with dependencies here",
        hint="name a file, or let `envcheck init` draft one; `envcheck probe` needs no file",
    )
