"""See how the published results fare on a stack on which the program works."""

import contextlib
from collections.abc import Sequence
from functools import partial

from msgspec import Struct, field

from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.commands.revive.days import (
    DayTried,
)
from envcheck.commands.revive.published import Published, compare_with_published
from envcheck.commands.revive.saved_results import published_results
from envcheck.results.comparison import Measure, Tolerance
from envcheck.results.conditions.switches import Switch, variables_of
from envcheck.results.records import Run
from envcheck.search.comparer import Comparer
from envcheck.search.kept import Kept, find_kept
from envcheck.search.oracles.command import CommandOracle
from envcheck.search.oracles.results import RecordingOracle
from envcheck.search.session import BudgetSpent, Session
from envcheck.search.varying import Variation, Verdict
from envcheck.solve.candidates import Candidate, Tree
from envcheck.solve.sandbox import Sandbox


class ResultsChecked(Struct, frozen=True):
    """Each published result, and the kept results that were hidden to get it."""

    published: Sequence[Published] = ()
    kept: Kept = field(default_factory=Kept)
    switches: Sequence[Switch] = ()  # Under these, more of the results are as they were published.
    moving: Sequence[Verdict] = ()  # The conditions that move a result.

    @property
    def reproduced(self) -> int:
        return sum(item.status == "reproduced" for item in self.published)

    @property
    def misses(self) -> int:
        return sum(item.status == "different" for item in self.published)


class PublishedChecker(Struct, frozen=True):
    """With no `command` there is nothing to check."""

    session: Session
    sandbox: Sandbox
    command: CommandOracle | None
    _known: dict[object, ResultsChecked] = {}

    def misses(self, stop: DayTried) -> int:
        """Return how many of the published results differ."""
        return self.check(stop).misses

    def check(self, stop: DayTried) -> ResultsChecked:
        """Compare the results with the published ones. If some differ, a second run shows which are random."""
        if self.command is None or self.command.recording is None:
            return ResultsChecked()
        key = stop.attempt.solution.identity
        if key not in self._known:
            self._known[key] = ResultsChecked()  # It stays so if the time runs out on the way.
            self._known[key] = self._checked(stop.candidate, self.command.recording)
        return self._known[key]

    def check_as_elsewhere(self, stop: DayTried) -> ResultsChecked:
        """Where no stack gives the published results, see whether the conditions of another machine do."""
        best = self.check(stop)
        if not best.misses:
            return best
        assert self.command is not None
        assert self.command.recording is not None
        recording = self.command.recording
        side = replace(stop.candidate, tree=Tree(without=best.kept.files))
        variation = Variation(self._comparer(recording), side)
        with contextlib.suppress(BudgetSpent):
            variation.run()
            for switches in variation.choices():
                found = self._checked(replace(stop.candidate, variables=variables_of(switches)), recording)
                if found.reproduced > best.reproduced:
                    best = replace(found, switches=switches)
                if not best.misses:
                    break
        return replace(best, moving=[item for item in variation.verdicts.values() if item.status == "different"])

    def _comparer(self, recording: RecordingOracle) -> Comparer:
        tolerance = Tolerance().with_those_of(recording.program)
        return Comparer(self.session, lambda look: replace(recording, look=look), tolerance)

    def _checked(self, candidate: Candidate, recording: RecordingOracle) -> ResultsChecked:
        run = self._run_without(candidate, ())
        if run.was_stopped or run.has_printed_it:
            return ResultsChecked()
        kept = self._kept(candidate, run)
        run = self._run_without(candidate, kept.files)
        published = published_results(recording.program, run, self.sandbox.view, self.sandbox.cwd)
        tolerance = Tolerance().with_those_of(recording.program)
        found = list(compare_with_published(run, published, None, tolerance))
        if any(item.status != "reproduced" and published[item.name] for item in found):
            side = replace(candidate, tree=Tree(without=kept.files))
            control = self._comparer(recording).control_of(side, recording.look, run)
            found = list(compare_with_published(run, published, control, tolerance))
        if kept.doubts:  # What agrees may only have been loaded.
            doubt = Measure("unchecked", "it may come from a kept result")
            found = [
                Published(item.name, "not checked", doubt) if item.status == "reproduced" else item for item in found
            ]
        return ResultsChecked(found, kept)

    def _run_without(self, candidate: Candidate, files: tuple[str, ...]) -> Run:
        assert self.command is not None
        return self.session.run(replace(candidate, tree=Tree(without=files)), self.command).seen()

    def _kept(self, candidate: Candidate, run: Run) -> Kept:
        """Return the results that the authors have left in the folder, and by which the program skips its work."""
        if not self.sandbox.view.is_protected:
            loaded = [name for group in run.suspects if group.is_by_name for name in group.files]
            if not loaded:
                return Kept()
            return Kept((), (f"{some(loaded, 3)}: it may be a kept result, which is not hidden in place",))
        try:
            return find_kept(partial(self._run_without, candidate))
        except BudgetSpent:
            return Kept((), ("the time limit was reached before every kept result was found",))
