"""Run a program on two sides as often as it takes to know whether its results are the same, and where they part.

Each side runs once. Only if that leaves a question are there more runs: without the files that an earlier run has kept,
with a closer look at long loops and large arrays, and a control run with another clock.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec import Struct

from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.base.variables import Variables
from envcheck.results.comparing.kept import likely_kept
from envcheck.results.comparing.runs import compare_runs, takes_the_same_course
from envcheck.results.comparison import Comparison, Difference, Tolerance
from envcheck.results.conditions.switches import Switch
from envcheck.results.records import Look, Run
from envcheck.search.kept import Kept, digests_of, find_kept, folders_above
from envcheck.search.session import Oracle, Session
from envcheck.solve.candidates import Candidate

CLOSER = 300  # How many times more passes of a loop a closer look records.
_STRETCH = 1000

Side = Candidate | Run  # A run is from a record.


class Unsteady(Struct, frozen=True):
    """A condition through which a result varies from run to run, and that was held."""

    hold: Switch
    difference: Difference  # As it shows when the condition is not held.
    operations: tuple[str, ...] = ()  # Those that gave two answers for the same inputs.


class Compared(Struct, frozen=True):
    """A comparison, and the runs that it rests on."""

    comparison: Comparison
    runs: tuple[Run, Run]
    sides: tuple[Side, Side]
    look: Look
    control: Run | None = None
    computed_again: tuple[str, ...] = ()  # The kept results that were taken away, so that the program made them anew.
    unsteady: tuple[Unsteady, ...] = ()
    variables: Variables = ()  # Those that held a condition in each live run.


@dataclass
class Comparer:
    """`recording` gives the oracle whose evidence is a run."""

    session: Session
    recording: Callable[[Look], Oracle[Run]]
    tolerance: Tolerance
    is_in_place: bool = False
    locates: bool = True  # Whether more runs are spent on where a difference begins, once it is certain.

    def run(self, side: Side, look: Look) -> Run:
        """Return a side's run, or raise the error that keeps it from being installed."""
        if isinstance(side, Run):
            return side
        return self.session.run(side, self.recording(look)).seen()

    def compare(self, a: Side, b: Side) -> Compared:
        """Compare without the kept results. Where hiding them changes what A gives, compare with them too."""
        kept = self.kept_results(a, b)
        found = self._looked_into((without(a, kept.files), without(b, kept.files)))
        doubts = [*kept.doubts, *self._doubts_without_experiment(found.sides, found.runs, kept)]
        found.comparison.unchecked += dict.fromkeys(doubts)
        if kept.files and not found.comparison.errors and isinstance(a, Candidate) and isinstance(b, Candidate):
            # A program may put stand-ins in the place of real inputs that it lacks.
            is_another_run = not digests_of(self.run(a, Look())) <= digests_of(found.runs[0])
            if is_another_run and (as_it_is := self._looked_into((a, b))).comparison.errors:
                return as_it_is
        return replace(found, computed_again=kept.files)

    def under(self, variables: Variables) -> "Comparer":
        """Return a comparer whose every run has some more variables."""
        return replace(self, session=replace(self.session, variables=self.session.variables + variables))

    def at_a_glance(self, a: Side, b: Side) -> Compared:
        """Compare two sides as they are, with a control if that is needed, and no closer look."""
        found = self._compared((a, b), Look(), None)
        if isinstance(a, Run) and isinstance(b, Run):
            return found
        return self._controlled(found)

    def _looked_into(self, sides: tuple[Side, Side]) -> Compared:
        found = self.at_a_glance(*sides)
        is_live = [isinstance(side, Candidate) for side in sides]
        for _ in range(2 * all(is_live)):  # More passes of a loop may bring more values that must be seen whole.
            if found.comparison.errors and not self.locates:
                break
            detail = CLOSER if _is_hidden_in_a_loop(found) else found.look.detail
            look = Look(detail, found.look.whole | found.comparison.undecided)
            if look != found.look:
                sides = (_renamed(sides[0], "to look closer"), _renamed(sides[1], "to look closer"))
                found = self._controlled(self._compared(sides, look, None))
        return found

    def like(self, a: Candidate, b: Candidate) -> Candidate:
        """Return the second side as `compare` runs it: without the results that the first has kept."""
        side = without(b, self.kept_results(a).files)
        assert isinstance(side, Candidate)
        return side

    def with_itself(self, side: Candidate, twin: Candidate | None = None) -> Compared:
        """Compare a side with the control run of itself, or of its twin. Whatever differs counts as random."""
        kept = self.kept_results(side)
        side, twin = self.like(side, side), self.like(side, twin or side)
        run = self.run(side, Look())

        def compared_with(control: Run) -> Compared:
            comparison = compare_runs(run, control, self.tolerance, control)
            return Compared(comparison, (run, control), (side, side), Look(), variables=self.session.variables)

        found = self._by_control(compared_with, partial(self.control_of, twin, Look(), run))
        found.comparison.unchecked += [*kept.doubts, *self._doubts_without_experiment([side], [run], kept)]
        return replace(found, computed_again=kept.files)

    def kept_results(self, *sides: Side) -> Kept:
        """Return the files that the program loads or skips by where they exist, and else computes, on any side."""
        kept = Kept()
        cleared: set[str] = set()
        for side in sides:
            if isinstance(side, Candidate) and not self.is_in_place:
                run_without = partial(self._run_without, side)
                is_new = not cleared.issuperset(_suspected(run_without(kept.files)))
                if is_new and not (cleared and run_without(kept.files).record.exit_code):
                    more = find_kept(run_without, kept.files)
                    kept = Kept(more.files, (*kept.doubts, *more.doubts))
                cleared |= _suspected(run_without(kept.files))
        return kept

    def _run_without(self, side: Candidate, files: tuple[str, ...]) -> Run:
        return self.run(without(side, files), Look())

    def _doubts_without_experiment(self, sides: Sequence[Side], runs: Sequence[Run], kept: Kept) -> Iterator[str]:
        """Yield a doubt for each side that could not run again without its kept results."""
        has_experimented = not self.is_in_place and any(isinstance(side, Candidate) for side in sides)
        for side, run in zip(sides, runs, strict=True):
            if isinstance(side, Candidate) and has_experimented:
                continue
            loaded = {*likely_kept(run.record), *run.record.passed_over}
            if has_experimented:
                loaded = set(kept.files) - _made_anew(run, kept.files)
            if loaded:
                yield f"{some(sorted(loaded), 3)}: it may be a kept result, by which the program has skipped work"

    def control_of(self, side: Side, look: Look, run: Run | None = None, *, stretch: float = _STRETCH) -> Run:
        """Return a control run. If a fast clock changes the program's course, the clock is only set to another time."""
        assert isinstance(side, Candidate)
        again = _renamed(side, "to see what varies by itself")
        control = self.run(again, replace(look, stretch=stretch))
        if takes_the_same_course((run or self.run(side, look)).record, control.record):
            return control
        return self.run(again, replace(look, stretch=1))

    def _compared(self, sides: tuple[Side, Side], look: Look, control: Run | None) -> Compared:
        a, b = (self.run(side, look) for side in sides)
        if isinstance(sides[0], Run) != isinstance(sides[1], Run):
            a, b = _without_what_was_skipped(a, b, sides)
        comparison = compare_runs(a, b, self.tolerance, control, repeats_b=bool(control) and isinstance(sides[0], Run))
        return Compared(comparison, (a, b), sides, look, control, variables=self.session.variables)

    def _controlled(self, found: Compared) -> Compared:
        if not _needs_a_control(found.comparison):
            return found
        live = next(side for side in found.sides if isinstance(side, Candidate))
        compared_with = partial(self._compared, found.sides, found.look)
        return self._by_control(compared_with, partial(self.control_of, live, found.look))

    def _by_control(self, compared_with: Callable[[Run], Compared], control_of: Callable[..., Run]) -> Compared:
        """Compare with a control. A number that is excused only since it grew with the fast clock must do so twice.

        A random number, too, is sometimes many times what it was.
        """
        control = control_of()
        found = compared_with(control)
        if found.comparison.errors or control.record.stretch == 1 or not _needs_a_control(found.comparison):
            return found
        at_usual_speed = replace(control, record=replace(control.record, stretch=1))
        if not compared_with(at_usual_speed).comparison.errors:
            return found
        return compared_with(control_of(stretch=2 * _STRETCH))


def _suspected(run: Run) -> set[str]:
    return {name for group in run.suspects for name in group.files}


def _made_anew(run: Run, names: Sequence[str]) -> set[str]:
    """Return those of some files and folders that a run has written without reading them first."""
    read = {opening.name for opening in run.record.read if not opening.is_new}
    made = {result.name for result in run.record.results} - read
    folders = {folder for name in made for folder in folders_above(name)}
    return {name for name in names if name in made or name in folders}


def _without_what_was_skipped(a: Run, b: Run, sides: tuple[Side, Side]) -> tuple[Run, Run]:
    """Leave out the kept results that only the live side has made again. The record's doubt tells of those."""
    is_first_live = isinstance(sides[0], Candidate)
    live, stored = (a, b) if is_first_live else (b, a)
    hidden = next(side.tree.without for side in sides if isinstance(side, Candidate))
    stored_names = {result.name for result in stored.record.results}
    skipped = set(hidden) - stored_names
    results = tuple(item for item in live.record.results if item.name not in skipped)
    live = replace(live, record=replace(live.record, results=results))
    return (live, stored) if is_first_live else (stored, live)


def _renamed(side: Side, purpose: str) -> Side:
    if isinstance(side, Run):
        return side
    return replace(side, label=f"{side.label.partition(' again, ')[0]} again, {purpose}")


def without(side: Side, files: tuple[str, ...]) -> Side:
    """Return a side from which some files are hidden."""
    if isinstance(side, Run) or not files:
        return side
    return replace(side, tree=replace(side.tree, without=files))


def _needs_a_control(comparison: Comparison) -> bool:
    """Return whether something differs that could vary by itself, or was taken for a clock's reading unproved."""
    measures = [*(item.measure for item in comparison.results), *(gap.measure for gap in comparison.gaps)]
    is_timed = any(measure.agreement == "clock" for measure in measures)
    is_unsure = any(item.status == "unchecked" and item.measure.b for item in comparison.results)
    is_timed_result = any(item.measure.agreement == "clock" for item in comparison.results)
    is_unsure = is_unsure or comparison.may_be_luck
    return bool(comparison.errors) or is_unsure or is_timed_result or (is_timed and not comparison.has_results)


def _is_hidden_in_a_loop(found: Compared) -> bool:
    """Return whether passes that were not recorded could hold the start of a difference."""
    is_a_suite = found.runs[0].record.has_passed_a_test  # Its ids place a difference, and a closer look takes long.
    if is_a_suite or not any(run.record.has_slept for run in found.runs):
        return False
    comparison = found.comparison
    if not comparison.has_results:
        return True
    functions = {item.scope for item in found.runs[0].record.statements}
    for gap in (item.gap for item in comparison.errors if not item.is_random and item.gap.kind != "crash"):
        if gap.kind != "value" or gap.run < 0 or functions.intersection(re.findall(r"\w+", gap.code)):
            return True
    return False
