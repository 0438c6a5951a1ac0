"""Prove a solution that works in a trial: run the probes in it, and judge it as `verify` will."""

from dataclasses import dataclass, field, replace
from typing import Any

from envcheck.catalog.loading import catalog_version
from envcheck.locking.solution import Limit, Solution
from envcheck.locking.steering import Obstacle
from envcheck.locking.trials import Bench
from envcheck.model.names import family
from envcheck.model.observation import Observation
from envcheck.model.reasons import Reason, Verdict, Why
from envcheck.model.text import without_secrets
from envcheck.verdict.judge import Case, judge


@dataclass(frozen=True)
class Proof:
    """What a solution did when it was run. `record` goes into the lock."""

    record: dict[str, Any]
    verdict: Verdict = field(default_factory=Verdict)
    observation: Observation | None = None


def prove(solution: Solution, bench: Bench) -> Proof:
    """Check the solution that the bench holds as `verify` will. Its names have been looked up there already."""
    inventory = bench.installer.inventory()
    if inventory is None:
        return Proof({"status": "installed, with no Python to probe"})
    case = bench.case_for(solution)
    observation = replace(bench.observe(inventory, replace(case.request(inventory), names=())), lacks=bench.lacks)
    verdict = judge(case, observation)
    # Its commands are for the scratch prefix, and what a solver adds is no news.
    kept = (item for item in verdict.reasons if item.code != "extra" and (item.code != "unchecked" or item.fault))
    kept = (item for item in kept if item.why is Why.FAULT or item.file not in bench.excused)
    verdict = replace(verdict, reasons=tuple(map(without_advice, kept)), requirements=())
    imported = sorted({family(item.key) for item in case.names(inventory).packages.values()})
    record = proof_record(verdict, case, bool(imported or bench.command)) | {"imported": imported}
    if bench.excused or any(
        item.why in (Why.NOT_INSTALLED, Why.NO_SUCH_NAME, Why.IMPORT_NEEDS) for item in verdict.reasons
    ):
        record["status"] = (
            "proved" if bench.command and not bench.excused else "not proved: some of the code cannot run"
        )
    return Proof(record | ({"command": without_secrets(bench.command)} if bench.command else {}), verdict, observation)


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
    involved = {way.name: versions[way.name] for way in ways}
    return Obstacle(involved, reason, tuple(ways), everyone=fault is None or fault.reach == "everyone")
