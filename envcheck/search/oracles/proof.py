"""Judge a candidate that works as `verify` will: run the probes in it, and compare it with the project's files."""

from typing import Any

from msgspec import Struct, field

from envcheck.base.names import family
from envcheck.base.text import short_digest
from envcheck.base.values import replace
from envcheck.check.catalog.loading import catalog_version
from envcheck.check.observation import Lack, Observation
from envcheck.check.probing.observing import observe
from envcheck.check.reasons import Reason, Verdict, Why
from envcheck.check.verdict.judge import Case, judge
from envcheck.search.oracles.imports import ImportsOracle
from envcheck.search.trials import Failure, Outcome
from envcheck.solve.sandbox import Environment

_NOT_OF_THE_STACK = ("input", "unchecked", "gpu", "unavailable")


class Proof(Struct, frozen=True):
    """What a solution did when it was run. `record` goes into the lock."""

    record: dict[str, Any]
    verdict: Verdict = field(default_factory=Verdict)
    observation: Observation | None = None


class ProofOracle(Struct, frozen=True, eq=False):
    """The evidence is a `Proof`. `lacks` is what the imports of the same candidate have shown."""

    imports: ImportsOracle
    lacks: dict[str, Lack]
    command: str | None = None  # One that has succeeded on the candidate.

    def judge(self, environment: Environment) -> Outcome[Proof]:
        inventory = environment.inventory
        if inventory is None:
            return Outcome("good", evidence=Proof({"status": "installed, with no Python to probe"}))
        case = self.imports.case_for(environment)
        observation = observe(environment.runner(), replace(case.request(inventory), names=()))
        observation = replace(observation, lacks=self.lacks)
        verdict = judge(case, observation)
        reasons = tuple(_without_advice(reason) for reason in verdict.reasons if self._is_news(reason))
        verdict = replace(verdict, reasons=reasons, requirements=())

        imported = sorted({family(item.key) for item in case.names(inventory).packages.values()})
        record = proof_record(verdict, case, bool(imported or self.command)) | {"imported": imported}
        lacks_names = any(item.why in (Why.NOT_INSTALLED, Why.NO_SUCH_NAME, Why.IMPORT_NEEDS) for item in reasons)
        if self.imports.excused or (lacks_names and not self.command):
            record["status"] = "not proved: some of the code cannot run"
        elif lacks_names:
            record["status"] = "proved"
        if self.command:  # A command may hold a token.
            record["command_digest"] = short_digest(self.command)

        errors = [Failure(item, "", ()) for item in verdict.errors if item.code not in _NOT_OF_THE_STACK]
        return Outcome(
            "bad" if errors else "good", failures=tuple(errors), evidence=Proof(record, verdict, observation)
        )

    def _is_news(self, reason: Reason) -> bool:
        """What a solver adds, and what was set aside before the search, is no news."""
        if reason.code == "extra" or (
            reason.code == "unchecked" and not reason.fault and reason.why is not Why.NOT_SCANNED
        ):
            return False
        return reason.why is Why.FAULT or reason.file not in self.imports.excused


def _without_advice(reason: Reason) -> Reason:
    """Return a reason without its commands, which are for the scratch prefix."""
    facts = {key: value for key, value in reason.facts.items() if key != "python"}
    return replace(reason, command=None, move=None, facts=facts)


def proof_record(verdict: Verdict, case: Case, has_imported: bool) -> dict[str, Any]:
    """Return what a lock says of a run of the probes. It has no timestamp, so the same proof gives the same bytes."""
    ids = {
        status: [item.id for item in verdict.probes if item.status == status]
        for status in ("passed", "reproduced", "error")
    }
    is_proved = ids["passed"] or ids["reproduced"] or (has_imported and not ids["error"])
    status = "proved" if is_proved else "not proved: no probe completed"
    return {"status": status, "catalog": catalog_version(case.catalog), **ids, "passed": len(ids["passed"])}
