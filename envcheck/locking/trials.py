"""Try a solution in a scratch prefix: the project's imports and names, and the user's own command."""

import os
import re
import shutil
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from envcheck.engines.installer import Installer, isolated_environment
from envcheck.explaining.tracebacks import failures_in
from envcheck.host import processes
from envcheck.host.cache import Cache
from envcheck.host.processes import split_command
from envcheck.locking.solution import Solution
from envcheck.model.errors import EnvcheckError, GaveUp, InstallFailed
from envcheck.model.inventory import Inventory
from envcheck.model.locks import Lock, LockedPackage
from envcheck.model.names import family
from envcheck.model.observation import Lack, Observation, Request
from envcheck.model.platforms import series
from envcheck.model.project import Declared
from envcheck.model.reasons import Reason, Why
from envcheck.model.requirements import Manifest, Requirement
from envcheck.observe.local import LocalRunner
from envcheck.observe.observing import observe
from envcheck.target.activation import with_activation_scripts
from envcheck.target.layout import activated
from envcheck.verdict.judge import Case

COMMAND_LIMIT = 1800


@dataclass(frozen=True)
class Setback:
    """Why a solution does not work. `suspects` has the packages to blame, the likeliest first."""

    reason: Reason
    log: str
    suspects: tuple[str, ...]
    is_doubtful: bool = False  # It may be a slip in the code, which no release would mend.
    unbuilt: InstallFailed | None = None
    failing: frozenset[str] = frozenset()  # Every module or name that failed in the same trial.

    @property
    def ending(self) -> str:
        """The last lines of the log, without the frames of the import machinery."""
        return "\n".join(
            re.sub(r'(?m)^  File ".*(importlib|envcheck_).*\n(    .*\n)*', "", self.log).splitlines()[-12:]
        )

    @property
    def signature(self) -> str:
        """What stays the same while the failure is the same."""
        return re.sub(r"\(.*\)|0x\w+|Did you mean.*|\d+", "", self.reason.found or self.reason.subject or "").strip(
            ". "
        )


@dataclass
class Bench:
    """One prefix, which each trial brings to its own packages."""

    installer: Installer
    case: Case
    requirements: Sequence[Requirement]
    command: str | None
    excused: Collection[str] = ()  # Files that cannot run on any stack within the bounds.
    hopeless: set[str] = field(default_factory=set)  # Signatures that no release mends.
    lacks: dict[str, Lack] = field(default_factory=dict)  # Of the last trial.
    holds: tuple[LockedPackage, ...] = ()
    _python: str = ""

    def case_for(self, solution: Solution) -> Case:
        """Return the case by which the installed solution is judged."""
        manifest = Manifest(
            ("the project",), any(item.manager == "conda" for item in solution.packages), tuple(self.requirements)
        )
        declared = Declared(manifest, (Lock("the lock", "", solution.packages),), stale=(None,))
        return replace(
            self.case,
            declared=declared,
            device="cpu" if self.case.device == "cpu" else "auto",
            is_proof=True,
            asks_code=True,
        )

    def observe(self, inventory: Inventory, request: Request) -> Observation:
        return observe(
            LocalRunner(
                inventory, Cache(enabled=False), self.installer.progress, isolated_environment(), disposable=True
            ),
            request,
        )

    def install(self, solution: Solution) -> Inventory | None:
        if series(solution.python) != self._python:
            shutil.rmtree(self.installer.prefix, ignore_errors=True)
        self._python, self.holds = "", ()  # If the install fails, the next one starts afresh.
        self.installer.apply(solution.packages, prune=True)
        self._python, self.holds = series(solution.python), solution.packages
        return self.installer.inventory()

    def setback(self, solution: Solution) -> Setback | None:
        """Install a solution, and return the first thing that fails in it."""
        try:
            inventory = self.install(solution)
        except InstallFailed as error:  # An old source distribution often builds only on a Python of its day.
            said = textwrap.dedent(error.output or error.detail or "")
            return Setback(Reason(Why.NOT_BUILT, found=error.message), said, ("python",), unbuilt=error)
        if inventory is None:
            return None
        names = self.case_for(solution).names(inventory)
        observation = self.observe(inventory, Request(names=names.wanted()))
        self.lacks = observation.lacks
        for name, answer in self.lacks.items():
            if answer.state == "unknown":  # It says nothing of the stack, and must not count as a trial that passed.
                hint = "check the free space and memory, or pass --no-prove"
                raise GaveUp(f"the import of {name} gave no answer: {answer.error}", hint=hint)

        def suspects(log: str, *more: str) -> tuple[str, ...]:
            failure = failures_in(log)[0]
            modules = [*re.findall(r"(?:from|named|[Mm]odule) '(\w+)", failure.message), *failure.modules, *more]
            if re.search(r"PyArray|\bnpy_|\b(np|numpy)\.", failure.message + failure.code[-300:]):
                modules.insert(0, "numpy")  # Its C API, or an attribute that only some builds have.
            return tuple(
                dict.fromkeys(family(names.providers[name].key) for name in modules if name in names.providers)
            )

        found = []
        for reason in names.reasons(observation):
            lack = observation.lacks.get(reason.subject or "")
            # No search helps where the history shows that no release has such a name.
            history = self.case.histories.of_package(reason.package or "")
            is_doubtful = reason.why is Why.NO_SUCH_NAME and (not history or reason.subject in history.masks)
            is_failure = (
                reason.code == "import"
                or reason.why is Why.UNAVAILABLE
                or (reason.why is Why.IMPORT_NEEDS and "." in (reason.subject or "."))
            )
            if (
                lack
                and (is_failure or is_doubtful)
                and not reason.is_aside
                and (reason.file not in self.excused or reason.subject in names.packages)
            ):
                blamed = suspects(lack.trace or lack.error, (reason.subject or "").partition(".")[0])
                found.append(
                    Setback(reason, lack.trace or lack.error, blamed, is_doubtful or reason.why is Why.IMPORT_NEEDS)
                )
        if found := [item for item in found if item.signature not in self.hopeless]:
            # Of two packages that fail, the one that the other imports comes first.
            first = min(found, key=lambda item: (item.is_doubtful, len(failures_in(item.log)), len(item.suspects)))
            return replace(first, failing=frozenset(item.reason.subject or "" for item in found))
        if self.command and (log := self._run(self.command)) is not None:
            failure = failures_in(log)[0]
            last = f"{failure.type}: {failure.message}" if failure.type else log.strip().rpartition("\n")[2]
            return Setback(Reason(Why.COMMAND_FAILED, found=last[:300]), log, suspects(log))
        return None

    def _run(self, command: str) -> str | None:
        """Return the output of the user's command, if it fails."""
        prefix = self.installer.prefix
        env = activated(prefix, with_activation_scripts(prefix, dict(os.environ, PYTHONNOUSERSITE="1")))
        first, *rest = split_command(command, "--prove-with", "python main.py")
        with self.installer.progress.step(f"Running {command}"):
            finished = processes.run(
                [shutil.which(first, path=env["PATH"]) or first, *rest], env=env, timeout=COMMAND_LIMIT
            )
        if finished.status is None:
            raise EnvcheckError(f"`{command}` did not end within {COMMAND_LIMIT} s", hint="give a shorter command")
        return (
            None
            if finished.status == 0
            else f"{processes.describe_exit(finished.status)}\n{finished.stdout[-20_000:]}\n{finished.stderr[-60_000:]}"
        )
