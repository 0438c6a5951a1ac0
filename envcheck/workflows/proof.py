"""Prove a solution: install it in a scratch prefix, import what the project names, and run the probes."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from envcheck.catalog.loading import catalog_version
from envcheck.drift.compare import Context, compare
from envcheck.drift.locked import as_requirements
from envcheck.drift.requirements import Checker
from envcheck.drift.staleness import locked_tags
from envcheck.host.cache import Cache
from envcheck.model.inventory import Inventory
from envcheck.model.locks import Lock
from envcheck.model.names import family
from envcheck.model.repair import Repair
from envcheck.model.report import Finding, Report
from envcheck.model.requirements import Requirement
from envcheck.probing.session import Session
from envcheck.probing.verdict import Judge
from envcheck.solve.installer import Installer, isolated_environment
from envcheck.solve.solution import Limit, Solution
from envcheck.solve.steering import Obstacle
from envcheck.verdict.severity import Exposure
from envcheck.verdict.way_out import remedy_on
from envcheck.workflows.setting import Setting


@dataclass(frozen=True)
class Proof:
    """What a solution did when it was run."""

    report: Report
    record: dict[str, Any]  # For the lock.


def prove(
    solution: Solution, requirements: Sequence[Requirement], installer: Installer, setting: Setting, exposure: Exposure
) -> Proof:
    """Build the solution afresh, and check it as `verify` will."""
    shutil.rmtree(installer.prefix, ignore_errors=True)
    installer.apply(solution.packages, prune=True)
    inventory = installer.inventory()
    if inventory is None:
        return Proof(Report("lock"), {"status": "installed, with no Python to probe"})
    repair = Repair(str(installer.prefix), ("pip",))
    locked = list(as_requirements(Lock("the lock", "", ()), list(solution.packages)))
    _, drift = compare([*requirements, *locked], inventory, Context(repair, locked_tags(solution.packages)))
    imports = _named_packages(requirements, inventory)
    session = Session(inventory, Cache(enabled=False), installer.progress, isolated_environment(), disposable=True)
    # A GPU stack that cannot work here may be meant for another machine.
    report = Judge(session, exposure, repair, "cpu" if setting.project.device == "cpu" else "auto").run(
        list(setting.catalog.values()), imports=imports
    )
    findings = [replace(item, hint=None) for item in drift if item.severity == "error"]
    for item in report.findings:
        remedy = (
            remedy_on(setting.catalog[item.probe], solution.python) if item.code == "fault" and item.probe else None
        )
        findings.append(
            replace(
                item,
                hint=remedy,
                severity="warning" if item.code == "gpu" and item.severity == "error" else item.severity,
            )
        )
    return Proof(
        replace(report, target=None, findings=tuple(findings), exit_floor=0),
        proof_record(report, setting) | {"imported": imports},
    )


def proof_record(report: Report, setting: Setting) -> dict[str, Any]:
    """What a lock says of a run of the probes. It has no timestamp, so the same proof gives the same bytes."""
    return {
        "status": "proved",
        "catalog": catalog_version(setting.catalog),
        "passed": sum(result.status == "passed" for result in report.probes),
        "reproduced": [result.id for result in report.probes if result.status == "reproduced"],
        "error": [result.id for result in report.probes if result.status == "error"],
    }


def obstacle_from(finding: Finding, solution: Solution, setting: Setting) -> Obstacle:
    """What to keep out of the next solve, after a proof has failed."""
    versions = solution.stack.versions
    fault = setting.catalog.get(finding.probe or "")
    names = [family(finding.package or ""), *(fault.needs if fault else ())]
    ways = [Limit(name, f"!={versions[name]}") for name in names if name in versions]
    # A package that was built for an older numpy says so, and no other release of it may be allowed.
    if (
        finding.code == "import"
        and "numpy" in versions
        and "numpy" in (finding.found or "").lower()
        and names[0] != "numpy"
    ):
        major, minor = [*versions["numpy"].split("."), "0"][:2]
        ways.append(Limit("numpy", f"<{major}" if int(major) > 1 else f"<{major}.{minor}"))
    involved = {way.name: versions[way.name] for way in ways}
    return Obstacle(involved, finding, tuple(ways), everyone=fault is None or fault.reach == "everyone")


def _named_packages(requirements: Sequence[Requirement], inventory: Inventory) -> list[str]:
    """The Python packages that the requirements name, where each has a module that stands for it."""
    checker = Checker(inventory)
    found = (checker.distribution(item) for item in requirements if not item.constraint)
    return sorted({family(item.key) for item in found if item and item.main_module})
