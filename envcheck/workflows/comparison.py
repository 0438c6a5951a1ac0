"""The first half of `verify`: compare a target with what its project declares."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from envcheck.catalog.history import conda_python_packages
from envcheck.drift.compare import Context, compare
from envcheck.drift.locked import as_requirements, installed_part, misfit
from envcheck.drift.sources import repository_name
from envcheck.drift.staleness import locked_tags
from envcheck.host.reading import read_text
from envcheck.model.errors import EnvcheckError
from envcheck.model.inventory import Inventory, LooseModule
from envcheck.model.locks import Lock, LockedPackage
from envcheck.model.project import Declared, Drift
from envcheck.model.repair import Repair
from envcheck.model.report import Finding
from envcheck.model.requirements import LOCATIONS, Manifest, Requirement
from envcheck.model.text import without_secrets
from envcheck.model.usage import ignore_comments
from envcheck.project.declared import TOOLS
from envcheck.target.tools import can_sync
from envcheck.workflows.setting import Setting, scrubbed


def compare_declared(
    declared: Declared,
    inventory: Inventory,
    setting: Setting,
    repair: Repair,
    in_project: tuple[LooseModule, ...] = (),
    *,
    check_files: bool = False,
) -> Drift:
    """Every finding that needs no probe."""
    manifest = declared.manifest
    findings = [*(manifest.findings if manifest else ()), *(item for lock in declared.locks for item in lock.findings)]
    requirements: list[Requirement] = []
    repair = replace(repair, tool=declared.tool)
    if manifest and not declared.locks and not manifest.lists_packages:
        findings += _nothing_listed(manifest)
    locked: list[LockedPackage] = []
    for lock, stale in zip(declared.locks, declared.stale, strict=True):
        if reason := misfit(lock, inventory.platform, inventory.markers):
            platforms = dict.fromkeys([*lock.platforms, inventory.platform])
            hint = f"add this platform: `envcheck lock -p {' -p '.join(platforms)}`"
            if manifest is None:
                raise EnvcheckError(f"the lock cannot be checked here: {reason}", file=lock.file, hint=hint)
            findings.append(
                Finding(
                    "unchecked", "warning", f"{lock.file} could not be checked: {reason}", file=lock.file, hint=hint
                )
            )
        elif stale:
            then = (
                replace(repair, lock=lock.file).sync()
                if _can_apply(lock, inventory)
                else repair.tool and repair.restore()
            )
            findings.append(replace(stale, hint=f"{stale.hint[:-1]} && {then}`") if then and stale.hint else stale)
        else:
            packages = installed_part(lock, inventory)
            locked += packages
            requirements += as_requirements(lock, packages)
            if _can_apply(lock, inventory):
                repair = replace(repair, lock=lock.file)
    if manifest:
        requirements[:0] = manifest.requirements
    options = [item for lock in declared.locks if lock.provenance for item in lock.provenance.indexes]
    options = [item for item in (manifest.pip_options if manifest else options) if item[0] in LOCATIONS]
    repair = replace(repair, indexes=tuple(without_secrets(word) for option in options for word in option if word))
    changed_files = {}
    if check_files:
        from envcheck.target import files

        changed_files = files.changed_files(inventory)
    context = Context(
        repair=repair,
        tags=(_catalog_tags(setting) if any(item.source for item in requirements) else {}) | locked_tags(locked),
        channels=manifest.channels if manifest else (),
        conda=bool(manifest and manifest.conda) or any(lock.conda for lock in declared.locks),
        root=str(setting.project.root),
        own_name=(manifest.project if manifest else None) or setting.project.own_name,
        overrides=manifest.overrides if manifest else (),
        python_packages=conda_python_packages()
        if manifest and manifest.conda and inventory.target.kind != "conda"
        else None,
        in_project=in_project,
        changed_files=changed_files,
    )
    results, found = compare(requirements, inventory, context)
    bounds = tuple(
        item
        for item, result in zip(requirements, results, strict=True)
        if not item.locked and result.status != "not-applicable"
    )
    findings = [*findings, *found, *_variables(declared, inventory)]
    comments = {
        (file, line): ids
        for file in {item.file for item in findings if item.file and os.path.isfile(item.file)}
        for line, ids in ignore_comments(read_text(Path(file))).items()
    }
    return Drift(
        results,
        scrubbed(findings),
        repair,
        bounds,
        _cuda_needed(locked),
        tuple(declared.files),
        declared.passed_over,
        comments,
    )


def _can_apply(lock: Lock, inventory: Inventory) -> bool:
    return can_sync(inventory) and lock.format not in TOOLS and lock.conda == (inventory.target.kind == "conda")


def _nothing_listed(manifest: Manifest) -> list[Finding]:
    if any(item.code == "unchecked" for item in manifest.findings):
        return []
    message = f"{' and '.join(manifest.files)} lists no package that must be installed, so none was compared"
    return [Finding("unchecked", "warning", message, file=manifest.files[0], hint="name the file that lists them")]


def _catalog_tags(setting: Setting) -> dict[tuple[str, str], str]:
    histories = [fault.git for fault in setting.catalog.values() if fault.git]
    return {
        (repository_name(history.repository), tag): commit
        for history in histories
        for tag, commit in history.tags.items()
    }


def _variables(declared: Declared, inventory: Inventory) -> Iterator[Finding]:
    """conda sets `variables` on activation, from a file in the prefix. Their values may be secret, so none is shown."""
    manifest = declared.manifest
    if manifest and manifest.variables:
        state = Path(inventory.target.prefix, "conda-meta", "state")
        recorded = state.read_text("utf-8", "replace") if state.is_file() else ""
        if unset := [name for name in manifest.variables if f'"{name}"' not in recorded]:
            message = (
                f"the environment does not set {', '.join(unset)} on activation, "
                "so whether your shell does cannot be checked"
            )
            yield Finding(
                "unchecked",
                "warning",
                message,
                file=manifest.files[0],
                hint="set each with `conda env config vars set NAME=VALUE`",
            )


def _cuda_needed(packages: list[LockedPackage]) -> tuple[int, str] | None:
    """The CUDA major version that locked packages are built for, and one of them."""
    needs = []
    for package in packages:
        texts = [package.version] if package.name in ("cuda-version", "cudatoolkit") else []
        texts += (
            re.findall(r"(?:[-+]cu|-cuda)(1\d)", f"{package.key}{package.version}") if package.manager == "pip" else []
        )
        texts += re.findall(r"__cuda\s*>=\s*(\d+)", " ".join(package.depends))
        needs += [
            (int(text.split(".")[0]), f"{package.name} {package.version}")
            for text in texts
            if text.split(".")[0].isdecimal()
        ]
    return max(needs, default=None)
