"""Find the stack on which an old project works and gives its published results."""

import datetime
from collections.abc import Sequence

from msgspec import Struct, field

from envcheck.base import processes
from envcheck.base.cache import Cache
from envcheck.base.errors import EnvcheckError, OutOfTime
from envcheck.base.machine import this_platform
from envcheck.base.values import replace
from envcheck.check.drift.staleness import for_platform
from envcheck.check.verdict.names import is_side_code
from envcheck.commands.lock.solving import resolver_for
from envcheck.commands.revive.checking import PublishedChecker, ResultsChecked
from envcheck.commands.revive.day_stacks import DayStacks
from envcheck.commands.revive.days import DatedSearch, DayTried
from envcheck.commands.revive.goal import RevivalGoal
from envcheck.commands.revive.release_days import (
    day_by_names,
    day_by_own_needs,
    day_by_pins,
    day_by_printed,
    exact_pins,
    lower_limits,
    pythons_for,
)
from envcheck.project.formats.local_projects import local_needs
from envcheck.project.requirements import Requirement
from envcheck.results.records import Look
from envcheck.search.dates import Dating
from envcheck.search.name_needs import NameNeeds
from envcheck.search.oracles.command import CommandOracle
from envcheck.search.oracles.results import RecordingOracle
from envcheck.search.session import BudgetSpent, Session
from envcheck.solve.locks.job import Job
from envcheck.solve.releases.calendar import IndexCalendar
from envcheck.solve.releases.searching import Searcher
from envcheck.solve.sandbox import Sandbox


class Revived(Struct, frozen=True):
    """How a revival has ended. `stop` is the best stack that was installed, if any was."""

    dating: Dating
    stop: DayTried | None
    search: DatedSearch
    has_tried_a_lock: bool
    extent: str = ""  # How far the proof went.
    checked: ResultsChecked = field(default_factory=ResultsChecked)
    is_out_of_time: bool = False

    @property
    def is_proved(self) -> bool:
        return self.stop is not None and self.stop.failure is None

    @property
    def is_final(self) -> bool:
        """Whether it is of no use to try the project in another way."""
        has_run = self.stop is not None and not self.stop.attempt.install_error
        return self.is_proved or self.is_out_of_time or (has_run and self.search.obstacle is not None)

    @property
    def install_errors(self) -> list[EnvcheckError]:
        """Why each stack that did not run could not be installed or solved."""
        of_stops = [stop.attempt.install_error for stop in self.search.stops if stop.attempt.install_error]
        return [*of_stops, *self.search.errors]


def revive_project(job: Job, goal: RevivalGoal, session: Session, sandbox: Sandbox, cache: Cache) -> Revived:
    """Date the project, search for a stack on which it works, and go on to one that gives its published results."""
    case = job.case
    resolver = replace(resolver_for(job, None, sandbox, cache), mend_names=True, as_of=None)
    declared = for_platform(job.manifest.requirements, this_platform())
    session = replace(session, solver=resolver, supply=resolver.supply_for(declared))
    command = _command_oracle(goal, case.project.own_name)
    stacks = DayStacks(job, goal, session, resolver, command)
    calendar = IndexCalendar(Searcher(case.histories, session.supply.options, cache=cache))
    needs = NameNeeds(case.histories, declared, None)
    needs.gather(goal.usage, lambda file: goal.program is None and is_side_code(file, "any"))
    with session.progress.step("Dating the project"):
        dating = _dated(goal, [*declared, *stacks.locked_pins()], needs, calendar)
        pythons = pythons_for(needs, calendar)

    today = datetime.date.today()
    search = DatedSearch(stacks, calendar, needs, dating, today, pythons, goal.usage.local, goal.skipped)
    try:
        with processes.time_limit(session.budget.seconds_left):  # A solve may build sources for minutes.
            found = search.run()
    except (BudgetSpent, OutOfTime):
        return Revived(dating, search.best, search, stacks.follows_a_lock, is_out_of_time=True)
    if found is None:
        return Revived(dating, search.best, search, stacks.follows_a_lock)

    checker = PublishedChecker(session, sandbox, command)
    found = search.closest(found, checker.misses)
    if goal.newest:
        found = search.newest(found, checker.misses)
    extent = session.run(found.candidate, command).extent if command else "as far as its imports"
    return Revived(dating, found, search, stacks.follows_a_lock, extent, checker.check_as_elsewhere(found))


def _command_oracle(goal: RevivalGoal, own_name: str | None) -> CommandOracle | None:
    if goal.program is None:
        return None
    recording = RecordingOracle(goal.program, Look(has_values=False), own_name, until=goal.until)
    return CommandOracle(goal.program.words, goal.seconds, is_proof=True, is_lasting_enough=True, recording=recording)


def _dated(goal: RevivalGoal, pins: Sequence[Requirement], needs: NameNeeds, calendar: IndexCalendar) -> Dating:
    calendar.prefetch(name for _, name, _ in exact_pins(pins))
    if goal.is_day_given:
        return goal.dating
    dating = day_by_printed(goal.dating, calendar)
    dating = day_by_pins(dating, pins, calendar)
    dating = day_by_names(dating, needs, calendar)
    own_needs = list(local_needs([*pins, *goal.added]))
    calendar.prefetch(name for _, name, _ in lower_limits(own_needs))
    return day_by_own_needs(dating, own_needs, calendar)
