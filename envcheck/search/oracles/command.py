"""Judge a candidate by whether the user's command gets through on it: to its end, to a text, or for some time."""

import math
import re
import shutil
from functools import partial
from pathlib import Path

from msgspec import Struct

from envcheck.base import processes
from envcheck.base.errors import EnvcheckError
from envcheck.base.files import scratch
from envcheck.base.values import replace
from envcheck.check.reasons import Reason, Why
from envcheck.check.tracebacks.other_causes import is_outage, other_cause, outage_of_the_program
from envcheck.check.tracebacks.tracebacks import failures_in
from envcheck.results.recording.aftermath import check_trial, learn_from_events, refuse_full_disk, with_writes_admitted
from envcheck.results.recording.launching import Setting, find_program, prepared
from envcheck.results.records import Run
from envcheck.search.oracles.imports import suspects_in
from envcheck.search.oracles.results import RecordingOracle
from envcheck.search.session import BudgetSpent
from envcheck.search.trials import Failure, Outcome
from envcheck.solve.sandbox import Environment

CANNOT_TELL = 125  # As in `git bisect run`.


class _Ending(Struct, frozen=True):
    """How one run of the command has ended."""

    status: int | None  # None if it was stopped for time.
    last_words: str
    log: str
    has_used_the_stack: bool
    run: Run | None = None


class CommandOracle(Struct, frozen=True):
    """One run of the command that fails makes the candidate bad. With `recording`, the evidence is its record."""

    words: tuple[str, ...]
    timeout: float | None = None
    repeat: int = 1
    is_proof: bool = False  # Then the command must be seen to use the candidate, and must end in time.
    is_lasting_enough: bool = False  # Then a command that still runs at the timeout has worked.
    recording: RecordingOracle | None = None

    def judge(self, environment: Environment) -> Outcome[Run]:
        outcomes = []
        for _ in range(self.repeat):
            if self.recording:
                ending = self._recorded(self.recording, environment)
            else:
                ending = with_writes_admitted(environment.sandbox.view, partial(self._run, environment))
            outcomes.append(replace(self._outcome(ending, environment), evidence=ending.run))
            if outcomes[-1].answer == "bad":
                break
        return min(outcomes, key=lambda outcome: ("bad", "good", "skip").index(outcome.answer))

    def _recorded(self, recording: RecordingOracle, environment: Environment) -> _Ending:
        timeout = min(self.timeout or math.inf, max(1, environment.seconds_left or math.inf))
        outcome = replace(recording, timeout=None if timeout == math.inf else timeout).judge(environment)
        run = outcome.seen()
        if run.was_stopped and not run.has_printed_it and timeout != self.timeout:
            raise BudgetSpent("the time limit was reached while the program was running")
        status = None if run.was_stopped else outcome.status
        return _Ending(status, outcome.last_words, outcome.log, bool(run.record.pids), run)

    def _run(self, environment: Environment) -> _Ending:
        sandbox, inventory, view = environment.sandbox, environment.inventory, environment.sandbox.view
        cwd, variables = environment.fresh_start()
        run = partial(processes.run, timeout=self.timeout, janitor=sandbox.janitor)
        with scratch() as temporary:
            variables |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
            if inventory is None:
                words = [view.relocated(word) for word in self.words]
                words = view.enclosed([find_program(words[0], cwd, variables), *words[1:]], cwd, [temporary])
                finished, events = run(words, cwd=cwd, env=variables), []
            else:
                rivals = sandbox.users_environments()
                setting = Setting(inventory, view, cwd, variables, environment.is_scratch, rivals=rivals)
                with prepared(self.words, setting, {}, [temporary]) as launch:
                    finished = run(launch.words, cwd=launch.cwd, env=launch.variables)
                    events = [event for event, _ in launch.agent.rows()]
            learn_from_events(sandbox.secrets, events, view.root)
            refuse_full_disk(temporary, sandbox.folder)
            check_trial(view, inventory, events, finished.stderr[-60_000:], has_failed=finished.status != 0, cwd=cwd)
        view.keep_bytecode(environment.prefix, is_scratch=environment.is_scratch)
        has_run = any(event.event == "started" for event in events) or self._names_own_program(environment, variables)
        said = view.original(finished.stderr.strip() or finished.stdout.strip())
        log = view.original(f"{finished.stdout[-20_000:]}\n{finished.stderr[-60_000:]}")
        return _Ending(view.status_of(finished.status), said.rpartition("\n")[2][:300], log, has_run or not inventory)

    def _names_own_program(self, environment: Environment, variables: dict[str, str]) -> bool:
        """Return whether the command starts with a compiled program of a conda stack, such as Rscript."""
        first = self.words[-1].split()[0]
        found = shutil.which(first, path=variables["PATH"])
        return bool(found and not first.startswith("python") and Path(found).is_relative_to(environment.prefix))

    def _outcome(self, ending: _Ending, environment: Environment) -> Outcome[Run]:
        is_explained = ending.status and other_cause(ending.log)
        if self.is_proof and not ending.has_used_the_stack and not is_explained:
            raise EnvcheckError(
                "the command never started the candidate's Python, so it proves nothing",
                detail="\n".join(ending.log.strip().split("\n")[-5:]),
                hint="start it with `python`, or add the program that it runs to the project's requirements",
            )
        until = self.recording and self.recording.until
        if ending.run and ending.run.has_printed_it:
            return Outcome("good", extent=f"until it printed `{until}`")
        if ending.status is None and self.is_lasting_enough:
            return Outcome("good", extent=f"for {self.timeout:g} s")
        if ending.status is None and self.is_proof:
            raise EnvcheckError(f"the command did not end within {self.timeout:g} s", hint="give a shorter command")
        if ending.status == 0 and until:
            raise EnvcheckError(f"the program ended without printing `{until}`", hint="check the text of --until")
        if ending.status == 0:
            return Outcome("good", ending.last_words, status=0, extent="to its end")
        if ending.status == CANNOT_TELL and not self.is_proof:
            return Outcome("skip", ending.last_words, status=CANNOT_TELL)
        return self._failed(ending, environment)

    def _failed(self, ending: _Ending, environment: Environment) -> Outcome[Run]:
        if ending.status is None:
            how = f"no answer within {self.timeout:g} s"
        else:
            how = processes.describe_exit(ending.status)
        log = f"{how}\n{ending.log}"
        error = failures_in(log)[0]
        found = f"{error.type}: {error.message}"[:300] if error.type else ending.last_words or how
        if is_outage(log) and not self.is_proof:  # A proof reports it as a failure that no release mends.
            raise outage_of_the_program(found)
        failure = Failure(Reason(Why.COMMAND_FAILED, found=found), log, suspects_in(log, environment.inventory))
        manner = ", ".join(filter(None, [how, exception_in(ending.last_words)]))
        return Outcome("bad", ending.last_words, manner, log, ending.status, (failure,))


def exception_in(line: str) -> str:
    """Return the type of the exception that a line starts with, if it does."""
    match = re.match(r"[\w.]*(Error|Exception|Warning)\b", line)
    return "" if not match else match[0]
