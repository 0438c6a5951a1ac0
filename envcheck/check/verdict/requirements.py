"""Compare an environment with what its project declares."""

import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from envcheck.base.errors import EnvcheckError
from envcheck.base.faults import Fault
from envcheck.base.report import RequirementResult
from envcheck.base.text import without_secrets
from envcheck.base.values import replace
from envcheck.base.versions import marker_holds
from envcheck.check.builds import cuda_in
from envcheck.check.cuda import major_of
from envcheck.check.declared import Declared
from envcheck.check.drift.compare import DriftFinder
from envcheck.check.drift.locked import as_requirements, installed_part, misfit
from envcheck.check.drift.requirements import Checker
from envcheck.check.drift.sources import repository_name
from envcheck.check.drift.staleness import locked_tags
from envcheck.check.observation import Observation
from envcheck.check.reasons import Reason, Why
from envcheck.project.locks import TOOLS, LockedPackage
from envcheck.project.project import Project
from envcheck.project.requirements import PIP_LOCATIONS, USUAL_INDEX, Requirement
from envcheck.project.target.repair import Repair


class Drift(Struct, frozen=True):
    """The outcome of a comparison, and what it learned that other hints need."""

    repair: Repair
    requirements: tuple[RequirementResult, ...] = ()
    reasons: tuple[Reason, ...] = ()
    bounds: tuple[Requirement, ...] = ()  # The lines of the source files that apply here.


def drift_of(declared: Declared, project: Project, faults: Collection[Fault], observation: Observation) -> Drift:
    """Return all that can be told without running anything."""
    inventory, manifest = observation.inventory, declared.manifest
    stored = [item for lock in declared.locks if lock.provenance for item in lock.provenance.indexes]
    options = [item for item in (manifest.pip_options if manifest else stored) if item[0] in PIP_LOCATIONS]
    indexes = tuple(without_secrets(word) for option in options if option[1] != USUAL_INDEX for word in option if word)
    tied = [item for item in (manifest.requirements if manifest else ()) if item.index not in (None, USUAL_INDEX)]
    ties = tuple(
        (item.key, without_secrets(item.index or "")) for item in tied if marker_holds(item.marker, inventory.markers)
    )
    repair = replace(observation.tools, tool=declared.tool, indexes=indexes, ties=ties)
    requirements = list(manifest.requirements if manifest else ())
    reasons = list(_unread(declared))
    locked: list[LockedPackage] = []
    for lock, stale in zip(declared.locks, declared.stale, strict=True):
        can_apply = declared.can_sync and lock.format not in TOOLS and lock.conda == (inventory.target.kind == "conda")
        if detail := misfit(lock, inventory.platform, inventory.markers):
            command = f"envcheck lock -p {' -p '.join(dict.fromkeys([*lock.platforms, inventory.platform]))}"
            if manifest is None:
                raise EnvcheckError(
                    f"the lock cannot be checked here: {detail}", file=lock.file, hint=f"add this platform: `{command}`"
                )
            reasons.append(Reason(Why.OTHER_PLATFORM, facts={"detail": detail}, file=lock.file, command=command))
        elif stale:
            then = replace(repair, lock=lock.file).sync() if can_apply else repair.tool and repair.restore()
            reasons.append(replace(stale, command=" && ".join(filter(None, [stale.command, then]))))
        else:
            locked += (packages := installed_part(lock, inventory))
            requirements += as_requirements(lock, packages)
            if can_apply:
                repair = replace(repair, lock=lock.file)
    histories = [fault.git for fault in faults if fault.git]
    tags = {(repository_name(item.repository), tag): commit for item in histories for tag, commit in item.tags.items()}
    checker = Checker(inventory, tags | locked_tags(locked), declared.python_packages)
    comparison = DriftFinder(requirements, checker, declared, project, repair)
    results, found = comparison.run(observation.changed_files)
    found += _old_driver(locked, observation.driver_cuda, declared, repair)
    return Drift(
        repair, tuple(results), (*reasons, *found), tuple(item for item in comparison.wanted if not item.locked)
    )


def _unread(declared: Declared) -> Iterator[Reason]:
    """Yield what the files ask for that no requirement can show."""
    manifest = declared.manifest
    if manifest is None:
        return
    if not (declared.locks or manifest.lists_packages or any(item.code == "unchecked" for item in manifest.findings)):
        yield Reason(Why.NOTHING_LISTED, file=manifest.files[0])


def _old_driver(
    locked: list[LockedPackage], driver: str | None, declared: Declared, repair: Repair
) -> Iterator[Reason]:
    have = (driver or "").split(".")[0]
    if have.isdecimal() and (needed := cuda_needed(locked)) and int(have) < needed[0]:
        facts = {"major": str(needed[0]), "because": needed[1]}
        command = f"envcheck lock --cuda {driver} --update-all"
        if others := next((lock.provenance.locks for lock in declared.locks if lock.provenance), None):
            flags = " ".join(f"--cuda {name}" for name in dict.fromkeys([*others, driver]))
            command = f"envcheck lock {flags} && {replace(repair, lock=None).sync_only()}"
        yield Reason(
            Why.OLD_DRIVER,
            needed[1].split()[0],
            facts,
            f"CUDA {needed[0]}",
            f"a driver for CUDA {driver}",
            command=command,
        )


def cuda_needed(packages: Collection[LockedPackage]) -> tuple[int, str] | None:
    """Return the CUDA major version that locked packages are built for, and one of them."""
    needs = []
    for package in packages:
        versions = re.findall(r"__cuda\s*>=\s*(\d+)", " ".join(package.depends))
        versions.append(cuda_in(package.key, package.version, package.manager) or "")
        needs += [(major_of(version), f"{package.name} {package.version}") for version in versions if version]
    return max(needs, default=None)
