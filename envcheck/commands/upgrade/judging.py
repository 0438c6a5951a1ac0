"""Say whether a candidate gives the reference's results, for every program."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from envcheck.base.text import without_folders
from envcheck.base.usage import Usage
from envcheck.base.values import replace
from envcheck.check.history import Histories
from envcheck.check.reasons import Reason, Why
from envcheck.check.tracebacks.causes import causes_in
from envcheck.check.tracebacks.tracebacks import failures_in
from envcheck.commands.upgrade.findings import Judgement
from envcheck.project.locks import LockedPackage
from envcheck.project.project import Program
from envcheck.results.comparison import Difference, Gap
from envcheck.results.records import Look, Record, Run
from envcheck.search.comparer import Compared, Comparer
from envcheck.search.holding import with_itself_held
from envcheck.search.oracles.results import log_of, refuse_outage
from envcheck.search.session import BudgetSpent
from envcheck.search.trials import Failure
from envcheck.solve.candidates import Candidate
from envcheck.solve.solution import Solution


@dataclass
class UpgradeJudge:
    """`errors_in` leaves out what the project has accepted."""

    reference: Candidate
    comparers: dict[Program, Comparer]
    errors_in: Callable[[Program, Compared], list[Difference]]
    histories: Histories
    lines_using: Callable[[str, int], Sequence[str]]  # The modules that a line of a file uses.
    own: Sequence[LockedPackage] = ()  # The project itself, which is installed beside each stack.
    _known: dict[object, Judgement] = field(default_factory=dict)

    def runs(self) -> list[Run]:
        """Return each program's run on the reference."""
        side, runs = self.runnable(self.reference), []
        for comparer in self.comparers.values():
            run = comparer.run(side, Look())
            runs.append(run if run.record.exit_code else comparer.run(comparer.like(side, side), Look()))
        return runs

    def steadied(self) -> dict[Program, Compared]:
        """Compare each program with itself on the reference. What has to be held for that stays held from now on."""
        side = self.runnable(self.reference)
        found = {program: with_itself_held(comparer, side) for program, comparer in self.comparers.items()}
        self.comparers = {program: self.comparers[program].under(item.variables) for program, item in found.items()}
        return found

    def __call__(self, candidate: Candidate, *, locates: bool = False) -> Judgement:
        key = (candidate.identity, locates)
        if key not in self._known:
            self._known[key] = self._judged(candidate, locates)
        return replace(self._known[key], candidate=candidate)

    def runnable(self, candidate: Candidate) -> Candidate:
        stack = candidate.stack
        if not isinstance(stack, Solution):
            return candidate
        missing = [item for item in self.own if item.key not in stack.by_family]
        return replace(candidate, stack=replace(stack, packages=(*stack.packages, *missing)))

    def _judged(self, candidate: Candidate, locates: bool) -> Judgement:
        assert isinstance(candidate.stack, Solution)
        sides = (self.runnable(self.reference), self.runnable(candidate))
        found = Judgement(candidate)
        for program, comparer in self.comparers.items():
            outcome = comparer.session.run(comparer.like(*sides), comparer.recording(Look()))
            if outcome.obstacle:
                reason = Reason(Why.NOT_BUILT, subject="it cannot be installed", found=outcome.last_words)
                named = [name for name in candidate.stack.by_family if f"`{name}==" in outcome.log]
                return Judgement(candidate, (Failure(reason, outcome.log, tuple(named[:1])),))
            if outcome.seen().was_stopped:
                raise BudgetSpent("the time limit was reached while the program was running")
            compared = replace(comparer, locates=locates).compare(*sides)
            run = compared.runs[1]
            refuse_outage(run)
            found = replace(found, imported=found.imported | set(run.record.imported), said=found.said + run.said)
            if failures := tuple(self._failures(program, compared)):
                return self._with_suspects(replace(found, failures=failures), run)
        return found

    def _failures(self, program: Program, compared: Compared) -> Iterator[Failure]:
        reference, run = (item.record for item in compared.runs)
        error = without_folders(run.error)
        for difference in self.errors_in(program, compared):
            gap = difference.gap
            reason = Reason(Why.DIFFERS, subject=gap.name, expected=gap.measure.a, found=gap.measure.b)
            if gap.kind == "crash":
                reason = replace(reason, why=Why.COMMAND_FAILED, found=error or gap.measure.b)
            last_line = gap.line and gap.line + gap.code.count("\n")
            yield Failure(
                replace(reason, file=gap.file, line=gap.line), last_line=last_line, position=_position(run, gap)
            )
        for text in compared.comparison.unchecked:
            yield Failure(Reason(Why.DIFFERS, subject=f"cannot compare {text}", expected="", found=""))
        if run.exit_code != reference.exit_code:  # No comment accepts a program that no longer ends.
            yield Failure(
                Reason(Why.COMMAND_FAILED, subject="the program", found=error or f"exit status {run.exit_code}")
            )

    def _with_suspects(self, found: Judgement, run: Run) -> Judgement:
        """Take for each failure what its traceback blames or goes through, else what its line uses."""
        assert isinstance(found.candidate.stack, Solution)
        versions = found.candidate.stack.versions
        causes = causes_in(log_of(run), self.histories, versions) if run.record.exit_code else []
        failures = []
        for failure in found.failures:
            modules = list(self.lines_using(failure.reason.file or "", failure.reason.line or 0))
            blamed = []
            if failure.is_crash:
                modules = [*failures_in(log_of(run))[0].modules, *modules]
                blamed = [cause.package for cause in causes]
            packages = [self.histories.distribution_of(name) or name.replace("_", "-").lower() for name in modules]
            suspects = [name for name in (*blamed, *packages) if name in versions]
            failures.append(replace(failure, suspects=tuple(suspects[:1])))
        boundaries = {cause.package: cause.boundary for cause in causes if cause.boundary}
        return replace(found, failures=tuple(failures), boundaries=boundaries)


def _position(run: Record, gap: Gap) -> tuple[int, float]:
    """Return how many statements ran before a place, and for an import how many imports lie above it."""
    ran = dict.fromkeys(run.statements[step.statement] for step in run.steps)
    places = [(item.file, item.line) for item in ran if "Import" not in item.kind]
    imports = [item.line for item in run.statements if "Import" in item.kind and item.file == gap.file]
    if gap.line in imports:
        return len(places), imports.index(gap.line)
    return [*places, (gap.file, gap.line)].index((gap.file, gap.line)), math.inf


def modules_at(usage: Usage, file: str, line: int) -> list[str]:
    """Return the modules that a line names, and then the others of its file, the nearest first."""
    if file not in usage.files:
        return []
    uses = [(number, name) for name, numbers in usage.files[file].names.items() for number in numbers]
    return [name.partition(".")[0] for number, name in sorted(uses, reverse=True) if number <= line]
