"""Choose, among a project's files, those that describe a target or that are to be locked."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown
from envcheck.base.names import canonical
from envcheck.base.reading import read_text
from envcheck.base.report import Finding, PassedOver
from envcheck.base.usage import ignore_comments
from envcheck.base.values import replace
from envcheck.check.catalog.history import conda_python_packages
from envcheck.check.declared import Declared, for_target, read_declared
from envcheck.check.drift.requirements import Checker
from envcheck.project import formats
from envcheck.project.file_names import ENVIRONMENT_FILES, LOCK_FILES, METADATA_FILES, SOURCE_FILES
from envcheck.project.formats.documents import merge, read_document
from envcheck.project.formats.notes import Line
from envcheck.project.formats.pip_spec import read_pip_spec
from envcheck.project.locks import TOOLS, Lock
from envcheck.project.project import Project
from envcheck.project.requirements import Manifest
from envcheck.project.target import layout
from envcheck.project.target.installed import Inventory
from envcheck.project.target.overlaps import loose_modules
from envcheck.project.target.tools import can_sync, is_owned


def declared_for(inventory: Inventory, project: Project, named: Sequence[Path] = ()) -> Declared:
    """Return what is asked of a target: by the named files, else by those of the project that belong to it."""
    is_conda = inventory.target.kind == "conda"
    if paths := named or project.files:
        declared = read_declared(paths, with_sources=not named, conda=is_conda)
        declared = replace(
            declared, are_named=any(shown(path) == lock.file for path in named for lock in declared.locks)
        )
    else:
        declared = _chosen(inventory, project)
    declared = for_target(declared, inventory)
    files = filter(
        os.path.isfile, {*declared.manifest.files, *map(shown, declared.manifest.included)} if declared.manifest else ()
    )
    python_packages = conda_python_packages() if declared.conda and not is_conda else None
    return replace(
        declared,
        can_sync=can_sync(inventory),
        modules=tuple(
            module for folder in {project.folders[0], project.root} for module in loose_modules(str(folder), "project")
        ),
        comments={(file, line): ids for file in files for line, ids in ignore_comments(read_text(Path(file))).items()},
        python_packages=python_packages,
    )


def files_to_lock(project: Project) -> list[Path]:
    """Return the files that `lock` solves when none is named."""
    if paths := list(project.files) or _conda_file(project) or _pixi_file(project):
        return paths
    metadata = _metadata_files(project)
    if metadata and any(lock.format in TOOLS for lock in read_declared(metadata).locks):
        return metadata
    if path := project.find(["requirements.in", "requirements.txt"]):
        return [path]
    return metadata or _last_resort(project, ())


def conda_file_by_content(project: Project) -> Path | None:
    """Return a conda file that has another name than the usual one. One for Linux or for a CPU comes first."""
    folder = project.folders[0]
    paths = [path for pattern in ("*.y*ml", "*/*.y*ml") for path in sorted(folder.glob(pattern))[:50] if path.is_file()]
    paths.sort(
        key=lambda path: (
            len(path.parts),
            not re.search("linux|cpu", path.name),
            bool(re.search("mac|osx|win|gpu|doc", str(path.relative_to(folder)))),
        )
    )
    for path in paths:
        with contextlib.suppress(EnvcheckError):
            if re.search(r"(?m)^dependencies:", read_text(path)) and getattr(read_document(path), "requirements", None):
                return path
    return None


def declares_anything(project: Project) -> bool:
    """Return whether the project has any file that lists packages."""
    return bool(
        _conda_file(project)
        or _pixi_file(project)
        or _metadata_files(project)
        or project.find(["requirements.txt", "requirements.in"], LOCK_FILES)
        or _script_with_block(project.folders[0])
    )


def _chosen(inventory: Inventory, project: Project) -> Declared:
    conda, pixi = _conda_file(project), _pixi_file(project)
    is_conda = inventory.target.kind == "conda"
    if is_conda and (conda or pixi):
        is_pixi = not conda or (pixi and layout.is_pixi(Path(inventory.target.prefix)))
        declared = read_declared(pixi if is_pixi else conda, with_sources=True)
    else:
        declared = _for_pip(inventory, project) or read_declared(
            conda or pixi or _last_resort(project, LOCK_FILES), with_sources=True
        )
        if not (declared.locks or (declared.manifest and declared.manifest.lists_packages)) and (conda or pixi):
            declared = read_declared(conda or pixi, with_sources=True)
    return replace(declared, passed_over=(*declared.passed_over, *_others(declared, project)))


def _for_pip(inventory: Inventory, project: Project) -> Declared | None:
    """A lock says what the environment is made from. Without one, every file holds that it may be made from."""
    choices, unread = [], []
    for find in (_metadata_files, _requirements_file):
        try:
            if paths := find(project):
                choices += [read_declared(paths, with_sources=True, conda=False)]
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
    manifest = _with_built_metadata(merge(manifests), inventory)
    notes = (
        Finding("unchecked", "warning", item.message, file=item.file, line=item.line, hint=item.hint) for item in unread
    )
    looked_at = tuple(path for choice in choices for path in choice.looked_at)
    return Declared(replace(manifest, findings=(*manifest.findings, *notes)), (), looked_at, tuple(passed_over))


def _with_built_metadata(manifest: Manifest, inventory: Inventory) -> Manifest:
    """Where only a build can tell the requirements, the installed project's metadata has what its build found."""
    installed = inventory.python.get(canonical(manifest.project or ""))
    if installed is None or manifest.lists_packages or not manifest.findings:
        return manifest
    line = Line(manifest.findings[0].file or "", manifest.findings[0].line, [])
    needs = (read_pip_spec(text, line, Path()) for text in installed.requires if "extra" not in text.partition(";")[2])
    return replace(manifest, requirements=(*manifest.requirements, *needs))


def _is_for_developers(listed: Manifest, metadata: Manifest, inventory: Inventory) -> bool:
    """Return whether the project was installed by itself: most of what the list adds to its needs is not there."""
    if canonical(metadata.project or "") not in inventory.python:
        return False
    needed = {item.identity for item in metadata.requirements if not item.optional}
    checker = Checker(inventory)
    outcomes = [checker.check(item).status for item in listed.requirements if item.identity not in needed]
    return outcomes.count("drifted") > outcomes.count("ok")


def _others(declared: Declared, project: Project) -> Iterator[PassedOver]:
    """Yield the project's other files of requirements, each with the reason why it was not read."""
    manifest = declared.manifest
    is_conda = declared.conda
    seen = {
        *declared.files,
        *(item.file for item in declared.passed_over),
        *map(shown, manifest.included if manifest else ()),
    }
    for name in (*SOURCE_FILES, *LOCK_FILES):
        path = project.find([name])
        if path is None or shown(path) in seen or (name in METADATA_FILES and not _mentions_packages(path)):
            continue
        if name.startswith("pixi"):
            yield PassedOver(shown(path), "for-pixi")
        elif name.endswith((".yml", ".yaml")):
            yield PassedOver(shown(path), "other-environment" if is_conda else "for-conda")
        elif is_conda:
            yield PassedOver(shown(path), "for-pip")
        else:
            yield PassedOver(shown(path), "not-locked" if declared.locks else "other-environment")


def _mentions_packages(path: Path) -> bool:
    content = path.read_bytes()
    return b"dependencies" in content or b"install_requires" in content


def _conda_file(project: Project) -> list[Path]:
    return list(filter(None, [project.find(ENVIRONMENT_FILES)]))


def _pixi_file(project: Project) -> list[Path]:
    pyproject = project.find(["pyproject.toml"])
    in_pyproject = pyproject if pyproject and b"[tool.pixi" in pyproject.read_bytes() else None
    return list(filter(None, [project.find(["pixi.toml"]) or in_pyproject]))


def _requirements_file(project: Project) -> list[Path]:
    return list(filter(None, [project.find(["requirements.txt"], ["requirements.in"])]))


def _metadata_files(project: Project) -> list[Path]:
    """Return the nearest files that describe the project as a package. A file of tool settings does not."""
    for folder in project.folders:
        found = []
        for path in filter(os.path.isfile, (folder / name for name in METADATA_FILES)):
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


def _last_resort(project: Project, locks: Sequence[str]) -> list[Path]:
    if path := project.find(locks) or _script_with_block(project.folders[0]):
        return [path]
    raise EnvcheckError(
        "there is no environment.yml, requirements.txt, pixi.toml or pyproject.toml with dependencies here",
        hint="name a file, or let `envcheck init` draft one; `envcheck probe` needs no file",
    )


def _script_with_block(folder: Path) -> Path | None:
    """Return the folder's script that lists its own requirements, if there is exactly one."""
    scripts = [
        path
        for path in folder.glob("*.py")
        if path.is_file() and formats.script_block.OPENING.encode() in path.read_bytes()
    ]
    return None if len(scripts) != 1 else scripts[0]
