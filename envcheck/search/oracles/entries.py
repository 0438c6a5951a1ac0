"""Run many entries of the catalogue on a candidate at once, for their evidence."""

from collections.abc import Sequence

from msgspec import Struct

from envcheck.base.faults import Fault
from envcheck.base.files import agent_script
from envcheck.base.values import replace
from envcheck.check.catalog.evidence import ProbeRun
from envcheck.check.probing.for_evidence import recorded_runs
from envcheck.search.trials import Outcome
from envcheck.solve.sandbox import Environment


class EntriesOracle(Struct, frozen=True, eq=False):
    """The evidence is each entry's run, by its id. The candidate is bad if the fault of an owner shows."""

    owners: Sequence[Fault]  # The entries that list this stack.
    guests: Sequence[Fault] = ()  # Those that run too, if the stack has their packages.

    def judge(self, environment: Environment) -> Outcome[dict[str, ProbeRun]]:
        runner = environment.runner()
        guests = [item for item in self.guests if item.script and item.device == "cpu"]
        runs = recorded_runs(runner, [*self.owners, *(item for item in guests if not runner.inventory.lacks(item))])
        is_bad = any(runs[fault.id].status == "reproduced" for fault in self.owners)
        return Outcome("bad" if is_bad else "good", evidence=runs)


class TriggerOracle(Struct, frozen=True, eq=False):
    """The candidate, which has an entry's fault, is good if the trigger tells the probe's call from harmless ones."""

    fault: Fault

    def judge(self, environment: Environment) -> Outcome[None]:
        script = agent_script("watching/envcheck_trigger_proof.py")
        proof = replace(self.fault, id="trigger", kind="health", isolated=True, cache=False, script=script)
        proof = replace(proof, arguments=(self.fault.folder, *self.fault.watched))
        failure = environment.runner().run([proof]).results[0].reason
        return Outcome("bad" if failure else "good", failure or "")
