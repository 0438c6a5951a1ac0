"""Prove a solution: install it in a scratch prefix, and check it as `verify` will."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from envcheck.catalog.loading import catalog_version
from envcheck.drift.requirements import Checker
from envcheck.engines.installer import Installer, isolated_environment
from envcheck.host.cache import Cache
from envcheck.locking.solution import Limit, Solution
from envcheck.locking.steering import Obstacle
from envcheck.model.locks import Lock
from envcheck.model.names import family
from envcheck.model.observation import Observation
from envcheck.model.project import Declared
from envcheck.model.reasons import Reason, Verdict
from envcheck.model.requirements import Manifest, Requirement
from envcheck.observe.local import LocalRunner
from envcheck.observe.observing import observe
from envcheck.verdict.judge import Case, judge


@dataclass(frozen=True)
class Proof:
    """What a solution did when it was run. `record` goes into the lock."""

    record: dict[str, Any]
    verdict: Verdict = field(default_factory=Verdict)
    observation: Observation | None = None


def prove(solution: Solution, requirements: Sequence[Requirement], installer: Installer, case: Case) -> Proof:
    """Build the solution afresh, import the packages that the project names, and run the probes."""
    shutil.rmtree(installer.prefix, ignore_errors=True)
    installer.apply(solution.packages, prune=True)
    inventory = installer.inventory()
    if inventory is None:
        return Proof({"status": "installed, with no Python to probe"})
    manifest = Manifest(("the project",), bool(inventory.conda), tuple(requirements))
    declared = Declared(manifest, (Lock("the lock", "", solution.packages),), stale=(None,))
    case = replace(case, declared=declared, device="cpu" if case.device == "cpu" else "auto", is_proof=True)
    named = (Checker(inventory).distribution(item) for item in requirements if not item.constraint)
    imports = sorted({family(item.key) for item in named if item and item.main_module})
    runner = LocalRunner(inventory, Cache(enabled=False), installer.progress, isolated_environment(), disposable=True)
    observation = observe(runner, replace(case.request(inventory), imports=imports))
    verdict = judge(case, observation)
    # Its commands are for the scratch prefix, and what a solver adds is no news.
    kept = (item for item in verdict.reasons if item.code != "extra" and (item.code != "unchecked" or item.fault))
    verdict = replace(verdict, reasons=tuple(without_advice(item) for item in kept), requirements=())
    return Proof(proof_record(verdict, case, bool(imports)) | {"imported": imports}, verdict, observation)


def without_advice(reason: Reason) -> Reason:
    """Return a reason without what only one environment could do about it."""
    facts = {key: value for key, value in reason.facts.items() if key != "python"}
    return replace(reason, command=None, move=None, facts=facts)


def proof_record(verdict: Verdict, case: Case, imported: bool) -> dict[str, Any]:
    """Return what a lock says of a run of the probes. It has no timestamp, so the same proof gives the same bytes."""
    ids = {
        status: [item.id for item in verdict.probes if item.status == status]
        for status in ("passed", "reproduced", "error")
    }
    is_proved = ids["passed"] or ids["reproduced"] or (imported and not ids["error"])
    status = "proved" if is_proved else "not proved: no probe completed"
    return {"status": status, "catalog": catalog_version(case.catalog), **ids, "passed": len(ids["passed"])}


def obstacle_from(reason: Reason, solution: Solution) -> Obstacle:
    """Return what to keep out of the next solve, after a proof has failed."""
    versions, fault = solution.stack.versions, reason.fault
    names = [family(reason.package or ""), *(fault.needs if fault else ())]
    ways = [Limit(name, f"!={versions[name]}") for name in names if name in versions]
    # A package that was built for an older numpy says so, and no other release of it may be allowed.
    if (
        reason.code == "import"
        and "numpy" in versions
        and "numpy" in (reason.found or "").lower()
        and names[0] != "numpy"
    ):
        major, minor = [*versions["numpy"].split("."), "0"][:2]
        ways.append(Limit("numpy", f"<{major}" if int(major) > 1 else f"<{major}.{minor}"))
    involved = {way.name: versions[way.name] for way in ways}
    return Obstacle(involved, reason, tuple(ways), everyone=fault is None or fault.reach == "everyone")
