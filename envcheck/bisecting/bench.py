"""The scratch environment, and one trial in it."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from envcheck.bisecting.search import Verdict
from envcheck.drift.dependencies import Graph, Unmet
from envcheck.drift.requirements import Checker
from envcheck.engines.installer import Installer
from envcheck.host import processes
from envcheck.host.cache import Cache
from envcheck.model.errors import EnvcheckError
from envcheck.model.faults import Fault
from envcheck.model.inventory import Inventory
from envcheck.model.locks import LockedPackage
from envcheck.observe.local import LocalRunner
from envcheck.target.activation import with_activation_scripts
from envcheck.target.layout import activated

CANNOT_TELL = 125


@dataclass(frozen=True)
class Trial:
    """What one candidate did."""

    label: str
    verdict: Verdict
    how: str = ""  # The way in which it failed, in few enough words to compare.
    said: str = ""
    status: int | None = None
    ran: bool = True

    @property
    def failure(self) -> str:
        """How it ended, and its last words."""
        ending = self.how.split(",")[0]
        return ": ".join(filter(None, [None if self.said.startswith(ending) else ending, self.said]))


@dataclass
class Bench:
    """One scratch prefix, which each trial brings to the packages that it needs."""

    installer: Installer
    command: Sequence[str]
    probe: Fault | None
    repeat: int
    timeout: float
    trials: list[Trial] = field(default_factory=list)
    test: Callable[[str, Inventory], Trial] | None = None  # In place of the command or the probe.

    def install(self, packages: Sequence[LockedPackage]) -> Inventory:
        """Make the prefix hold exactly these."""
        self.installer.apply(packages, prune=True)
        return self.inventory()

    def inventory(self) -> Inventory:
        """Return the inventory of the scratch prefix."""
        inventory = self.installer.inventory()
        if inventory is None:
            raise EnvcheckError("the scratch environment has no working Python", hint="check that both ends have one")
        return inventory

    def unmet(self) -> list[Unmet]:
        """Return the needs of its packages that the prefix does not meet."""
        return list(Graph(Checker(self.inventory())).unmet())

    def runner(self) -> LocalRunner:
        """Return a runner for probes in the prefix."""
        return LocalRunner(self.inventory(), Cache(enabled=False), environ=self._environment(), disposable=True)

    def skip(self, label: str, why: str) -> Trial:
        """Note a candidate that could not be tried."""
        self.trials.append(Trial(label, "skip", said=why, ran=False))
        return self.trials[-1]

    def run(self, label: str) -> Trial:
        """Try the prefix as it is. One bad run among the repeats makes it bad."""
        runs = [self.test(label, self.inventory())] if self.test else []
        for _ in range(0 if self.test else self.repeat):
            runs.append(self._run_probe(label, self.probe) if self.probe else self._run_command(label))
            if runs[-1].verdict == "bad":
                break
        self.trials.append(min(runs, key=lambda run: ("bad", "good", "skip").index(run.verdict)))
        return self.trials[-1]

    def _environment(self) -> dict[str, str]:
        prefix = self.installer.prefix
        return activated(prefix, with_activation_scripts(prefix, dict(os.environ, PYTHONNOUSERSITE="1")))

    def _run_probe(self, label: str, probe: Fault) -> Trial:
        runner = self.runner()
        if absent := runner.inventory.lacks(probe):
            return Trial(label, "skip", said=f"{absent} is not installed")
        (result,) = runner.run([probe]).results
        verdict: Verdict = "bad" if result.status == "reproduced" else "good" if result.status == "passed" else "skip"
        return Trial(label, verdict, _exception_in(result.found or ""), result.found or result.reason or "")

    def _run_command(self, label: str) -> Trial:
        env = self._environment()
        program = shutil.which(self.command[0], path=env["PATH"])
        if program is None:
            raise EnvcheckError(
                f"the scratch environment has no program called {self.command[0]}",
                hint="start the command with `python`",
            )
        finished = processes.run([program, *self.command[1:]], env=env, timeout=self.timeout)
        said = next(iter((finished.stderr.strip() or finished.stdout.strip()).splitlines()[::-1]), "")[:300]
        if finished.status in (0, CANNOT_TELL):
            return Trial(label, "skip" if finished.status else "good", said=said, status=finished.status)
        ending = (
            f"no answer within {self.timeout:g} s"
            if finished.status is None
            else processes.describe_exit(finished.status)
        )
        return Trial(label, "bad", ", ".join(filter(None, [ending, _exception_in(said)])), said, finished.status)


@dataclass(frozen=True)
class Boundary:
    """Where a package turns from good to bad, or back."""

    name: str
    good: Trial
    bad: Trial
    bad_end: Trial
    is_fix: bool = False  # The good side is the later one.
    hidden: Sequence[str] = ()  # What lies between the two, and could not be tried.
    repository: str | None = None  # For commits.


def check_ends(good: Trial, bad: Trial) -> None:
    """Stop unless the two ends are what the user says."""
    for trial, wanted in ((good, "good"), (bad, "bad")):
        if trial.verdict == "skip":
            raise EnvcheckError(
                f"the {wanted} end, {trial.label}, cannot be tried",
                detail=trial.said,
                hint=f"choose another --{wanted}",
            )
        if trial.verdict != wanted:
            hint = (
                "check that the command exits 0 where all is well"
                if wanted == "good"
                else "check that the command fails on the fault; --repeat catches one that comes and goes"
            )
            hint = "swap --good and --bad" if (good.verdict, bad.verdict) == ("bad", "good") else hint
            raise EnvcheckError(
                f"the {wanted} end, {trial.label}, is {trial.verdict}", detail=f"{trial.how}\n{trial.said}", hint=hint
            )


def _exception_in(line: str) -> str:
    match = re.match(r"[\w.]*(Error|Exception|Warning)\b", line)
    return match[0] if match else ""
