"""Search for a stack on which old code works: by its own day first, then by other days, then by single packages."""

import contextlib
import datetime
import itertools
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from msgspec import Struct

from envcheck.base.bisection import Answer, find_boundary
from envcheck.base.errors import EnvcheckError, InstallFailed, NoSolution, NoUploadTimes
from envcheck.base.platforms import is_before
from envcheck.base.python_series import MODERN_PYTHONS, PYTHON_DAYS
from envcheck.base.values import replace
from envcheck.check.catalog.ranges import within
from envcheck.check.reasons import Reason, Why
from envcheck.check.tracebacks.causes import causes_in
from envcheck.check.tracebacks.frames import frames_in
from envcheck.check.tracebacks.other_causes import OtherCause, missing_module, undeclared
from envcheck.check.tracebacks.tracebacks import failures_in
from envcheck.commands.revive.release_days import Calendar
from envcheck.project.locks import Change
from envcheck.search.dates import FIRST_DAY, FIRST_DAY_OF_3_6, Dating, last_day_without, python_on
from envcheck.search.name_needs import NameNeeds
from envcheck.search.session import BudgetSpent
from envcheck.search.trials import Failure
from envcheck.search.working_stack import Attempt, NoStackWorks, WorkingStackSearch
from envcheck.solve.candidates import Candidate
from envcheck.solve.solution import Limit

_YEAR = datetime.timedelta(365)
_STEPS = (-1, 1, -2, 2.5, -3.5, 4, -5, -6.5, -8)  # Years from the first day, where a failure points nowhere.
_MOST_ALIKE = 4  # A failure that is the same on so many days is taken to be the program's own.
_MOST_DAYS_FOR_NUMBERS = 7
_DAYS_APART = 45
_IMPORTS_ITS_NAMESAKE = re.compile(r'(\w+)[/\\]__init__\.py", line.*\n +from \1 import .*\n(?:.*\n)?ImportError')


class DayTried(Struct, frozen=True):
    """One day's stack, and how the program fared on it."""

    day: datetime.date
    attempt: Attempt
    revival: WorkingStackSearch
    changes: tuple[Change, ...] = ()

    @property
    def failure(self) -> Failure | None:
        return next(iter(self.attempt.failures), None)

    @property
    def candidate(self) -> Candidate:
        return self.revival.candidate(self.attempt.solution)

    @property
    def progress(self) -> tuple[bool, bool, int]:
        """What tells a failure that comes later in the program from one that comes earlier."""
        if self.failure is None:
            return True, True, 0
        own = [frame.line or 0 for frame in frames_in(self.failure.log) if frame.is_own and frame.line]
        return False, not self.attempt.install_error, own[0] if own else 0


class Days(Protocol):
    """Tries the stack of a day. `day_stacks.py` has the real one. Both methods may raise the solver's error."""

    def try_day(self, day: datetime.date, python: str, limits: Mapping[Limit, Reason]) -> DayTried: ...

    def try_lock(self, day: datetime.date, python: str) -> DayTried | None: ...


@dataclass
class DatedSearch:
    """Chooses the next day and the next Python from how the last ones have failed."""

    days: Days
    calendar: Calendar
    needs: NameNeeds
    dating: Dating
    today: datetime.date
    pythons: Sequence[str]  # Those that the project and its pins allow, the oldest first.
    own_modules: Collection[str] = ()
    skipped: Collection[datetime.date] = ()  # The days that an earlier call has tried in vain.
    stops: list[DayTried] = field(default_factory=list)
    errors: list[EnvcheckError] = field(default_factory=list)  # Of the days that have no stack.
    obstacle: OtherCause | None = None
    visited: list[datetime.date] = field(default_factory=list)
    _limits: dict[Limit, Reason] = field(default_factory=dict)  # For packages that the code needs undeclared.
    _newest_python: str = "4"
    _has_tried_python_2: bool = False

    @property
    def best(self) -> DayTried | None:
        """The stop at which the program got furthest."""
        return max(self.stops, key=lambda stop: stop.progress, default=None)

    @property
    def first_day(self) -> datetime.date:
        """The project's date, or the nearest day whose packages can be installed."""
        return min(max(self.dating.day or self.today, FIRST_DAY), self.today)

    def run(self) -> DayTried | None:
        """Return the first stop at which the program works. `obstacle` says why there is none, if that is known."""
        earliest, latest = FIRST_DAY, self.today
        first = day = self.first_day
        if (stop := self._try_the_lock(day)) and stop.failure is None:
            return stop
        if stop and stop.failure and not stop.attempt.install_error:
            self.obstacle = stop.revival.obstacle_in(stop.failure)
            if self.obstacle:
                return None
        while True:
            stop = self.visit(day)
            if stop and stop.failure is None:
                return stop
            if stop and stop.failure:
                clause = self._python_asked_for(stop.failure)
                self._admit_pythons(clause)
                wants_python_2 = clause == "<3.0" or (day.year < 2020 and self._misses_a_neighbour(stop.failure))
                if wants_python_2 and self._turn_to_python_2(stop):
                    continue
                self.obstacle = stop.revival.obstacle_in(stop.failure) or self._unknown_import(stop.failure)
                if self.obstacle or self._is_always_alike(stop.failure):
                    return None
                turn = self._turning_day(stop.failure, stop)
                if turn is None and self._gets_further_on_python_2(stop, stop.failure):
                    continue
                if turn and turn <= day:
                    latest = min(latest, turn - datetime.timedelta(1))
                elif turn:
                    earliest = max(earliest, turn + datetime.timedelta(60))
                if turn and earliest <= latest and (pointed := min(max(day, earliest), latest)) not in self.visited:
                    day = pointed
                    continue
            others = [min(max(first + _YEAR * years, earliest), latest) for years in _STEPS]
            untried = [item for item in others if earliest <= latest and self._is_new(item)]
            if not untried:
                return self._by_packages()
            day = untried[0]

    def visit(self, day: datetime.date) -> DayTried | None:
        """Try one day's stack. Returns None if that day has none."""
        self.visited.append(day)
        if day in self.skipped:
            return None
        try:
            stop = self.days.try_day(day, self._python_for(day), self._limits)
        except (NoSolution, InstallFailed, NoUploadTimes) as error:
            self.errors.append(error)
            return None
        limits = stop.revival.limits
        self._limits |= {limit: reason for limit, reason in limits.items() if limit.is_needed and not limit.clause}
        self.stops.append(stop)
        return stop

    def _try_the_lock(self, day: datetime.date) -> DayTried | None:
        try:
            stop = self.days.try_lock(day, self._python_for(day))
        except (NoSolution, InstallFailed, NoUploadTimes):
            return None
        if stop:
            self.stops.append(stop)
        return stop

    def closest(self, found: DayTried, misses: Callable[[DayTried], int]) -> DayTried:
        """Go on through other days, for a stack on which fewer of the published results differ."""
        best = found
        days = [min(max(found.day + _YEAR * years, FIRST_DAY), self.today) for years in (0, -0.5, 0.5, *_STEPS)]
        with contextlib.suppress(BudgetSpent):
            for day in itertools.islice(filter(self._is_new, days), _MOST_DAYS_FOR_NUMBERS):
                if not misses(best):
                    break
                stop = self.visit(day)
                if stop and stop.failure is None and misses(stop) < misses(best):
                    best = stop
        return best

    def newest(self, found: DayTried, misses: Callable[[DayTried], int]) -> DayTried:
        """Return the latest stop, to within a quarter of a year, that does as well as one that was found."""
        good = {found.day: found}

        def ask(day: datetime.date) -> Answer:
            stop = self.visit(day)
            if stop is None:
                return "skip"
            if stop.failure or misses(stop) > misses(found):
                return "bad"
            good[day] = stop
            return "good"

        steps = range(0, (self.today - found.day).days, 91)
        days = [*(found.day + datetime.timedelta(step) for step in steps), self.today]
        with contextlib.suppress(BudgetSpent):
            if len(days) > 1 and ask(self.today) != "good":
                find_boundary(days, "good", ask)
        return good[max(good)]

    def _is_new(self, day: datetime.date) -> bool:
        return all(abs((day - other).days) > _DAYS_APART for other in self.visited)

    def _python_for(self, day: datetime.date) -> str:
        allowed = [name for name in self.pythons if is_before(name, self._newest_python)] or self.pythons[:1]
        usual, named = python_on(day), self.dating.python or ""
        if named in allowed and (
            named == "2.7" or (len(self.visited) <= 1 and named in MODERN_PYTHONS and PYTHON_DAYS[named] < str(day))
        ):
            return named
        if day < FIRST_DAY_OF_3_6 and "3.6" in allowed:
            return "3.5"
        older = [
            name for name in allowed if not is_before(usual, name) and (name in MODERN_PYTHONS or len(allowed) == 1)
        ]
        if older:
            return older[-1]
        return next((name for name in allowed if name in MODERN_PYTHONS), allowed[-1])

    def _python_asked_for(self, failure: Failure) -> str:
        """Return the limit on Python that a failure names, or nothing."""
        causes = causes_in(failure.log, self.needs.histories)
        return causes[0].clause if causes and causes[0].package == "python" else ""

    def _misses_a_neighbour(self, failure: Failure) -> bool:
        """Return whether an import may mean the module beside its own file, as Python 2 would take it."""
        if namesake := _IMPORTS_ITS_NAMESAKE.search(failure.log):
            return namesake[1] in self.own_modules
        return missing_module(failure.log) in self.own_modules

    def _admit_pythons(self, clause: str) -> None:
        """Where a failure asks for a Python that the scan of the code has ruled out, the run is right."""
        if clause and not any(within(name, clause) for name in self.pythons):
            declared = self.needs.pythons({"python": self.needs.allowed("python")})
            self.pythons = [name for name in declared if within(name, clause)] or self.pythons

    def _turn_to_python_2(self, stop: DayTried) -> bool:
        """Use Python 2.7 from now on, and try that day again. Returns whether that is a change."""
        if "2.7" not in self.pythons or stop.revival.python == "2.7":
            return False
        self._newest_python = "3"
        self.visited = [day for day in self.visited if day != stop.day]
        return True

    def _gets_further_on_python_2(self, stop: DayTried, failure: Failure) -> bool:
        """Code of Python 2's time may parse on both and work only there, so an unexplained error earns it one trial."""
        error = failures_in(failure.log)[0]
        is_of_its_time = self.dating.day is not None and self.dating.day.year <= 2020 and not self.dating.python
        if self._has_tried_python_2 or stop.attempt.install_error or not (is_of_its_time and error.is_in_own_code):
            return False
        if not self._turn_to_python_2(stop):
            return False
        self._has_tried_python_2 = True
        other = self.visit(stop.day)
        if other and other.progress > stop.progress:
            return True
        self._newest_python = "4"
        return False

    def _unknown_import(self, failure: Failure) -> OtherCause | None:
        """A declared package may have had the module on another day, so then it must be missing twice."""
        module, histories = missing_module(failure.log), self.needs.histories
        if module is None or histories.distribution_of(module) or causes_in(failure.log, histories):
            return None
        times = sum(missing_module(stop.failure.log) == module for stop in self.stops if stop.failure)
        if times > bool(self.needs.requirements):
            return undeclared(failure.log, module)
        return None

    def _is_always_alike(self, failure: Failure) -> bool:
        alike = [stop.day for stop in self.stops if stop.failure and stop.failure.signature == failure.signature]
        has_cause = bool(causes_in(failure.log, self.needs.histories)) or failure.reason.why is Why.NOT_BUILT
        return (
            len(alike) >= _MOST_ALIKE and max(alike) - min(alike) > 3 * _YEAR and not has_cause and not failure.suspects
        )

    def _turning_day(self, failure: Failure, stop: DayTried) -> datetime.date | None:
        """Return the day of the release that a failure points to."""
        for cause in stop.revival.causes_of(failure, stop.attempt.solution):
            if cause.package == "python" and cause.boundary:
                if cause.boundary in MODERN_PYTHONS:
                    return min(last_day_without(cause.boundary), self.today)
                if cause.direction == "older" and self._turn_to_python_2(stop):
                    return stop.day + datetime.timedelta(1 - 2 * (stop.day > FIRST_DAY))
            elif cause.boundary and (day := self.calendar.first_day(cause.package, cause.boundary)):
                return day
        return None

    def _by_packages(self) -> DayTried | None:
        """No day's whole stack works, so move single packages from the one that came closest."""
        best = self.best
        if best is None:
            return None
        try:
            solution, _ = best.revival.revive()
        except NoStackWorks as error:
            self.obstacle = error.obstacle
            if last := best.revival.last_attempt_with(error.failure):
                self.stops.append(replace(best, attempt=last))
            return None
        except (NoSolution, InstallFailed) as error:
            self.errors.append(error)
            return None
        self.stops.append(replace(best, attempt=Attempt(solution, ())))
        return self.stops[-1]
