"""Judge a candidate by one probe of the catalogue."""

import shutil
from pathlib import Path

from msgspec import Struct

from envcheck.base.bisection import Answer
from envcheck.base.faults import Fault
from envcheck.base.values import replace
from envcheck.check.catalog.evidence import ProbeRun
from envcheck.check.probing.for_evidence import as_run
from envcheck.search.oracles.command import exception_in
from envcheck.search.trials import Outcome
from envcheck.solve.sandbox import Environment

_ANSWERS: dict[str, Answer] = {"reproduced": "bad", "passed": "good"}


class ProbeOracle(Struct, frozen=True, eq=False):
    """One run in which the fault shows makes the candidate bad. The evidence is the run, as an entry records it."""

    probe: Fault
    repeat: int = 1

    def judge(self, environment: Environment) -> Outcome[ProbeRun]:
        runner = environment.runner()
        if absent := runner.inventory.lacks(self.probe):
            return Outcome("skip", f"{absent} is not installed")
        probe = self.probe
        if probe.own and environment.is_scratch:  # It may run the project's code, as one that bisect has saved does.
            view = environment.sandbox.view
            _, variables = environment.fresh_start()
            runner = replace(runner, environ=variables, enclosed=view.enclosed)
            script = Path(view.relocated(probe.script or ""))
            if not script.exists():  # envcheck has written it since the copy was made.
                script.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(probe.script or "", script)
            probe = replace(probe, script=str(script))
        for _ in range(self.repeat):
            (result,) = runner.run([probe]).results
            if result.status == "reproduced":
                break
        said = result.found or result.reason or ""
        evidence = as_run(self.probe, result, runner.inventory)
        return Outcome(
            _ANSWERS.get(result.status, "skip"), said, exception_in(result.found or ""), said, evidence=evidence
        )
