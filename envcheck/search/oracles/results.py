"""Judge a candidate by what the user's program gives on it."""

from pathlib import Path
from typing import Any

from msgspec import Struct, field

from envcheck.base import processes
from envcheck.base.bisection import Answer
from envcheck.base.names import canonical
from envcheck.base.values import replace
from envcheck.check.tracebacks.other_causes import is_outage, outage_of_the_program
from envcheck.project.project import Program
from envcheck.results.comparing.runs import compare_runs
from envcheck.results.comparison import Comparison, Difference, Gap, Tolerance
from envcheck.results.recording.aftermath import with_writes_admitted
from envcheck.results.recording.launching import Launch, Setting
from envcheck.results.recording.recorder import Recorder
from envcheck.results.recording.streams import Streams, Watcher
from envcheck.results.records import Leaves, Look, Run
from envcheck.results.storing.contents import FolderContents
from envcheck.search.trials import Outcome
from envcheck.solve.sandbox import Environment


class RecordingOracle(Struct, frozen=True):
    """A candidate is good if the program exits with 0. The evidence is the `Run`."""

    program: Program
    look: Look = field(default_factory=Look)
    own_name: str | None = None  # The distribution that the project itself is.
    timeout: float | None = None
    until: str | None = None  # The program is stopped once it has printed this.

    def judge(self, environment: Environment) -> Outcome[Run]:
        sandbox = environment.sandbox

        was_stopped = has_printed_it = False

        def start(launch: Launch, streams: Streams) -> int | None:
            nonlocal was_stopped, has_printed_it
            watcher = Watcher(streams, self.until) if self.until else None
            variables = launch.variables | ({"PYTHONUNBUFFERED": "1"} if watcher else {})
            where: dict[str, Any] = {"env": variables, "cwd": launch.cwd, "timeout": self.timeout}
            status = processes.run_into(
                launch.words, *streams.descriptors, janitor=sandbox.janitor, has_seen_enough=watcher, **where
            )
            was_stopped, has_printed_it = status is None, bool(watcher and not status and watcher())
            return status

        def open_in_its_side(kind: str, path: Path) -> Leaves | str:
            return self._recorder(environment.again()).open(kind, path)

        def record() -> Run:
            return self._recorder(environment).record(self.program, self.look, start)

        run = with_writes_admitted(sandbox.view, record)
        assert isinstance(run.contents, FolderContents)
        run.contents.opener = open_in_its_side
        run = replace(run, was_stopped=was_stopped, has_printed_it=has_printed_it)
        status = run.record.exit_code
        if not status:
            return Outcome("good", status=0, evidence=run)
        last_words = run.record.error or run.said.rpartition("\n")[2]
        return Outcome("bad", last_words, f"exit status {status}", log_of(run), status, evidence=run)

    def _recorder(self, environment: Environment) -> Recorder:
        sandbox, inventory = environment.sandbox, environment.working()
        cwd, variables = environment.fresh_start()
        if self.program.folder:
            cwd = Path(sandbox.view.relocated(str(self.program.folder)))
        own = inventory.python.get(canonical(self.own_name or ""))
        modules = own.modules if own else ()
        variables, rivals = variables | {"PWD": str(cwd)}, sandbox.users_environments()
        setting = Setting(inventory, sandbox.view, cwd, variables, environment.is_scratch, modules, rivals=rivals)
        return Recorder(setting, sandbox.folder / "results", sandbox.secrets)


class SameResultsOracle(Struct, frozen=True, eq=False):
    """A candidate is good if it gives a reference's results.

    With `sought`, only that difference makes a candidate bad, and one that breaks before it cannot tell.
    """

    recording: RecordingOracle
    reference: Run
    control: Run | None
    tolerance: Tolerance
    sought: Difference | None = None

    def judge(self, environment: Environment) -> Outcome[Run]:
        ran = self.recording.judge(environment)
        refuse_outage(ran.seen())
        comparison = compare_runs(self.reference, ran.seen(), self.tolerance, self.control)
        errors = [item for item in comparison.errors if not item.is_random]
        if self.sought:
            errors = [item for item in errors if _is_like(item.gap, self.sought.gap)]
        if errors:
            gap = errors[0].gap
            return replace(ran, answer="bad", last_words=f"{gap.name} is {gap.measure.b}")
        is_whole = ran.status == self.reference.record.exit_code and (self.sought or not comparison.unchecked)
        answer: Answer = "good" if is_whole or self._has_passed(comparison) else "skip"
        return replace(ran, answer=answer)

    def _has_passed(self, comparison: Comparison) -> bool:
        """Return whether the line that is sought was reached, and agreed."""
        if self.sought is None:
            return False
        here = [gap for gap in comparison.gaps if (gap.file, gap.line) == (self.sought.gap.file, self.sought.gap.line)]
        return self.sought.gap.kind == "value" and bool(here) and all(gap.kind != "crash" for gap in here)


def refuse_outage(run: Run) -> None:
    """Raise an error if a program that works on another stack has failed for a download. No release is to blame."""
    if run.record.exit_code and is_outage(log_of(run)):
        raise outage_of_the_program(run.record.error)


def log_of(run: Run) -> str:
    """The stream has every traceback of a chain, and of a child. A notebook's is there only in IPython's form."""
    return run.said if "Traceback (most recent call last):\n  File" in run.said else run.traceback or run.said


def _is_like(gap: Gap, other: Gap) -> bool:
    return (gap.file, gap.line, gap.kind == "crash") == (other.file, other.line, other.kind == "crash")
