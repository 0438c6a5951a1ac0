"""Read what a project declares: its source files, and the lock that goes with them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from envcheck.base.files import shown
from envcheck.base.report import PassedOver
from envcheck.base.values import replace
from envcheck.check.drift.locked import as_installed, as_requirements, distance, installed_part
from envcheck.check.drift.requirements import Checker
from envcheck.check.drift.staleness import as_inventory, for_platform, stale_lock
from envcheck.check.lock_sets import set_of
from envcheck.check.reasons import Reason
from envcheck.project import formats
from envcheck.project.formats import pip_spec
from envcheck.project.formats.documents import merge, read_document, read_lock, read_workspace_lock
from envcheck.project.formats.local_projects import local_needs
from envcheck.project.formats.relaxed import TO_CONDA, in_conda, with_changes
from envcheck.project.locks import TOOLS, Lock
from envcheck.project.requirements import Manifest
from envcheck.project.target import layout
from envcheck.project.target.installed import Inventory, LooseModule

_FEWEST_DIFFERENCES = 5


class Declared(Struct, frozen=True):
    """What a project's files ask of one target."""

    manifest: Manifest | None = None
    locks: tuple[Lock, ...] = ()
    looked_at: tuple[str, ...] = ()  # Every path that bears on the result, whether it exists or not.
    passed_over: tuple[PassedOver, ...] = ()
    stale: tuple[Reason | None, ...] = ()  # For each lock: how it no longer fits its sources.
    tool: str | None = None  # `uv`, `pixi` or `poetry`, where that tool manages the target.
    can_sync: bool = False  # Whether `envcheck sync` would work on the target.
    modules: tuple[LooseModule, ...] = ()  # The project's own, which come first on the import path.
    comments: dict[tuple[str, int], tuple[str, ...]] = {}  # Ignores, by file and line.
    python_packages: frozenset[str] | None = None  # For conda lines on a venv: the names that hold Python code.
    are_named: bool = False  # The user has named these very locks.

    @property
    def conda(self) -> bool:
        """Whether they describe a conda environment."""
        return bool(self.manifest and self.manifest.conda) or any(lock.conda for lock in self.locks)

    @property
    def files(self) -> list[str]:
        """The files that were read."""
        return [*(self.manifest.files if self.manifest else ()), *(lock.file for lock in self.locks)]


def read_declared(paths: Sequence[Path], *, with_sources: bool = False, conda: bool = True) -> Declared:
    """Read the files, and the lock beside them if none of them is one.

    `with_sources` adds the sources of a lock that is alone. Without `conda`, a pyproject.toml is read as pip reads it.
    """
    documents = [read_document(path) for path in paths]
    if with_sources and len(documents) == 1 and isinstance(documents[0], Lock):
        sources = [path for path in sources_of(documents[0]) if path.is_file()]
        paths, documents = [*paths, *sources], [*documents, *map(read_document, sources)]
    manifests = [document for document in documents if isinstance(document, Manifest)]
    if not conda:
        manifests = [item.without_pixi or item for item in manifests]
    locks = [document for document in documents if isinstance(document, Lock)]
    looked_at = [os.path.abspath(path) for path in paths]
    manifest = merge(manifests) if manifests else None
    if manifest and not locks:
        looked_at += [os.path.abspath(path) for path in lock_places(paths[0], manifest)]
        looked_at.append(os.path.abspath(paths[0].with_name("conda-lock.yml")))
        if lock := lock_beside(paths, manifest):
            locks, looked_at = [lock], [*looked_at, *map(str, sources_of(lock))]
    if manifest:
        folders = [item.source.url for item in manifest.requirements if item.source and item.source.kind == "path"]
        looked_at += [os.path.join(folder, name) for folder in folders for name in pip_spec.PROJECT_FILES]
        looked_at += manifest.included
    return Declared(manifest, tuple(locks), tuple(looked_at))


def for_target(declared: Declared, inventory: Inventory) -> Declared:
    """Return the files as they apply to one environment, and which tool manages it."""
    prefix, manifest = Path(inventory.target.prefix), declared.manifest
    others = [os.path.abspath(path) for lock in declared.locks for path in set_of(lock).values()]
    locks = declared.locks if declared.are_named else [nearest_of_its_set(lock, inventory) for lock in declared.locks]
    locks = [as_installed(lock, inventory) for lock in locks]
    declared = replace(declared, locks=tuple(locks), looked_at=(*declared.looked_at, *others))
    managed = next((lock for lock in declared.locks if lock.format in TOOLS), None)
    tool = None
    if managed and layout.is_managed(prefix, managed.format, Path(managed.file).parent):
        tool = managed.format
    if manifest and managed and not tool and _is_far_from(managed, inventory):
        passed_over = (*declared.passed_over, PassedOver(managed.file, "other-environment"))
        declared = replace(
            declared, locks=tuple(lock for lock in declared.locks if lock is not managed), passed_over=passed_over
        )
    if manifest and declared.locks and declared.locks[0].provenance and declared.locks[0].provenance.groups:
        manifest = manifest.choosing(declared.locks[0].provenance.groups)
    if manifest is None:
        return replace(declared, stale=(None,) * len(declared.locks), tool=tool)
    manifest = _in_pixi_environment(manifest, declared.locks, inventory)
    if manifest.conda and manifest.files[0].endswith(".toml") and layout.is_pixi(prefix):
        tool = "pixi"
    stale = tuple(
        staleness(manifest, lock, [inventory.platform], inventory.target.version, prefix.name)
        for lock in declared.locks
    )
    manifest = relaxed(manifest, next(iter(declared.locks), None), inventory.platform)
    return replace(declared, manifest=manifest, stale=stale, tool=tool)


def nearest_of_its_set(lock: Lock, inventory: Inventory) -> Lock:
    """Return, of the locks for several builds, the one that an environment comes closest to."""
    locks = [read_lock(path) for path in set_of(lock).values() if path.is_file()]
    if not locks:
        return lock
    return min(locks, key=lambda item: distance(as_requirements(item, installed_part(item, inventory)), inventory))


def _in_pixi_environment(manifest: Manifest, locks: Sequence[Lock], inventory: Inventory) -> Manifest:
    """Choose pixi's environment by the target's name, and among its rows for the platform the one that fits best."""
    groups = dict.fromkeys(group for item in manifest.requirements for group in item.groups)
    for name in (os.path.basename(inventory.target.prefix), "default"):
        choices = [
            manifest.choosing([item])
            for item in groups
            if item.partition("#")[0] == formats.pixi_toml.environment_group(name)
        ]
        if len(choices) > 1 and locks:  # The row must be the lock's, even where the environment has drifted.
            inventory = as_inventory(installed_part(locks[0], inventory), inventory.platform, inventory.target.version)
        if choices:
            return min(
                choices, key=lambda item: distance(for_platform(item.requirements, inventory.platform), inventory)
            )
    return manifest


def _is_far_from(lock: Lock, inventory: Inventory) -> bool:
    """Return whether an environment differs from a lock in so much that it cannot have been made from it."""
    checker = Checker(inventory)
    outcomes = [checker.check(item).status for item in as_requirements(lock, installed_part(lock, inventory))]
    return outcomes.count("drifted") >= max(_FEWEST_DIFFERENCES, outcomes.count("ok") / 3)


def main_source(paths: Sequence[Path]) -> Path:
    """Return the file that a lock of several is named after, in whatever order they are given."""
    usual = (
        "environment.yml",
        "environment.yaml",
        "pixi.toml",
        "pyproject.toml",
        "requirements.in",
        "requirements.txt",
    )
    return min(paths, key=lambda path: (path.name not in usual, len(path.absolute().parts), len(path.name), str(path)))


def lock_places(source: Path, manifest: Manifest) -> list[Path]:
    """Return where a source's lock may be: envcheck's usual place, its second one, then those of other tools."""
    if manifest.conda:
        places = [source.with_name("conda-lock.yml"), source.with_name(f"{source.stem}.conda-lock.yml")]
        if source.suffix == ".toml":
            return [*places, source.with_name("pixi.lock")]
        return places
    places = [source.with_name("pylock.toml"), source.with_name(f"pylock.{source.stem.replace('.', '-')}.toml")]
    if manifest.workspace:
        return [*places, Path(manifest.workspace, "uv.lock")]
    if source.name == "pyproject.toml":
        return [*places, source.with_name("uv.lock"), source.with_name("poetry.lock")]
    return [*places, source.with_suffix(".txt" if source.suffix == ".in" else source.suffix + ".lock")]


def sources_of(lock: Lock) -> list[Path]:
    """Return the files that a lock says it was made from."""
    return [Path(os.path.abspath(Path(lock.file).parent / name.replace("\\", "/"))) for name in lock.sources]


def lock_beside(paths: Sequence[Path], manifest: Manifest) -> Lock | None:
    """Return the lock of these sources. One that was made from other files, which still exist, is theirs.

    envcheck's own comes before another tool's, beside which `revive` has written it.
    """
    own = {os.path.realpath(path) for path in paths}
    places = dict.fromkeys(
        place for source in (main_source(paths), paths[0]) for place in lock_places(source, manifest)
    )
    if revived := _revived_in_conda(paths[0], own, manifest):
        return revived
    found: list[Lock] = []
    for path in filter(os.path.isfile, places):
        if found and not re.search(r"^pylock\.|conda-lock\.yml$", path.name):
            break
        if manifest.workspace and path.name == "uv.lock":
            return read_workspace_lock(path, manifest.project or "")
        lock = read_lock(path) if path.suffix != ".txt" else _pins_or_none(path)
        recorded = {os.path.realpath(source) for source in sources_of(lock) if source.exists()} if lock else set()
        if lock and (not recorded or recorded & own):
            if lock.provenance:
                return lock
            found.append(lock)
    return next(iter(found), None)


def _revived_in_conda(source: Path, own: set[str], manifest: Manifest) -> Lock | None:
    """Return the conda lock that `revive` has made of a project of PyPI packages, if it has no other."""
    path, usual = source.with_name("conda-lock.yml"), source.with_name("pylock.toml")
    if manifest.conda or not path.is_file() or usual.is_file():
        return None
    if TO_CONDA.encode() not in path.read_bytes():
        return None
    lock = read_lock(path)
    is_ours = lock.provenance and own & {os.path.realpath(item) for item in sources_of(lock)}
    return lock if is_ours else None


def _pins_or_none(path: Path) -> Lock | None:
    document = read_document(path)
    return None if not isinstance(document, Lock) else document


def relaxed(manifest: Manifest, lock: Lock | None, platform: str) -> Manifest:
    """Return the source as the lock's `--relax` changed it."""
    if not (lock and lock.provenance and lock.provenance.relaxed):
        return manifest
    return replace(manifest, requirements=with_changes(manifest.requirements, lock.provenance.relaxed, platform))


def staleness(
    manifest: Manifest, lock: Lock, platforms: Sequence[str], python: str, environment: str = ""
) -> Reason | None:
    """Return why a lock does not fit its sources, if so. Of those, the manifest may be only some."""
    if lock.provenance and lock.provenance.groups:
        manifest = manifest.choosing(lock.provenance.groups)
    if lock.provenance and lock.conda and not manifest.conda:
        manifest = in_conda(manifest)
    given = {os.path.realpath(file) for file in manifest.files}
    others = [path for path in sources_of(lock) if os.path.isfile(path) and os.path.realpath(path) not in given]
    if others and len(others) < len(lock.sources):
        by_path = {shown(path): document for path in others if isinstance(document := read_document(path), Manifest)}
        first_is_other = shown(sources_of(lock)[0]) in by_path
        manifest = merge([*by_path.values(), manifest] if first_is_other else [manifest, *by_path.values()])
    # Only envcheck's own solves are sure to hold what a local project needs.
    needs = tuple(local_needs(manifest.requirements)) if lock.provenance and lock.provenance.inputs else ()
    wanted = {platform: relaxed(manifest, lock, platform).requirements + needs for platform in platforms}
    return stale_lock(lock, manifest, wanted, python, environment)
