"""Search for the newest stack on which a project's code works.

The names that the code uses set the first limits. Each failure of a trial then adds one: the limit that its traceback
points to; else the newest release of a package in that traceback with which the failure goes; else those packages
that must stay as they were on a day when it all worked.
"""

import datetime
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from msgspec import Struct

from envcheck.base.bisection import Answer, gallop
from envcheck.base.errors import EnvcheckError, InstallFailed, NoSolution, NoUploadTimes
from envcheck.base.platforms import series
from envcheck.base.text import some
from envcheck.base.usage import Usage
from envcheck.base.values import replace
from envcheck.check.catalog.ranges import within
from envcheck.check.history import Cause, Series
from envcheck.check.reasons import Reason, Why
from envcheck.check.tracebacks.causes import causes_in
from envcheck.check.tracebacks.other_causes import OtherCause, other_cause
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement
from envcheck.search.isolating import Experiment, isolate, without
from envcheck.search.name_needs import Masks, NameNeeds
from envcheck.search.remedies import limits_for_causes, limits_for_libraries, missing_packages
from envcheck.search.session import BudgetSpent, Oracle, Session
from envcheck.search.steering import KnownFaults, Steering, Unavoidable
from envcheck.search.trials import Failure
from envcheck.solve.candidates import Candidate
from envcheck.solve.solution import Held, Limit, Solution, SolveRequest

_YEARS_BACK = (0.5, 1, 2, 3, 5, 7, 9)
_TOOLS = ("pip", "wheel", "certifi")  # They come with Python, and no result depends on them.
_MOST_SUSPECTS = 3


class NoStackWorks(Exception):
    """No stack that was tried gets past a failure."""

    def __init__(self, failure: Failure, pythons: Sequence[str] = (), obstacle: OtherCause | None = None) -> None:
        self.failure = failure
        self.obstacle = obstacle  # Why no other stack would help.
        self.pythons = pythons  # Those on which the traceback's own remedy could be installed.


class Attempt(Struct, frozen=True):
    """A stack that was tried, and what fails on it. With no failure it works."""

    solution: Solution
    failures: tuple[Failure, ...]
    install_error: EnvcheckError | None = None

    def is_past(self, failure: Failure) -> bool:
        """Return whether it gets past an earlier failure. For a likely typo, a real failure is no progress."""
        if self.install_error:
            return False
        if not self.failures:
            return True
        now = self.failures[0]
        return now.signature != failure.signature and (now.may_be_typo or not failure.may_be_typo)

    def mends(self, failure: Failure) -> bool:
        """Return whether what failed now works. In a blind search, another error in the same import is no progress."""
        subject = failure.reason.subject
        return self.is_past(failure) and not (subject and subject in (item.reason.subject for item in self.failures))


class LogExplainer(Protocol):
    """Finds out more than a log says. `solve/explainer.py` has the real one."""

    def causes_in(self, log: str, versions: Mapping[str, str]) -> list[Cause]: ...

    def syntax_bug(self, log: str) -> OtherCause | None: ...


@dataclass
class WorkingStackSearch:
    """The search for one platform. The oracles are asked in turn, as long as a stack passes."""

    session: Session
    requirements: tuple[Requirement, ...]
    needs: NameNeeds
    known: KnownFaults
    oracles: Sequence[Oracle[object]]
    today: datetime.datetime
    explainer: LogExplainer
    own_modules: Collection[str] = ()
    day: datetime.datetime | None = None  # The releases are those of this day, and not the solver's own.
    python: str | None = None  # The series, in place of the newest that the names allow.
    keep: tuple[LockedPackage, ...] | None = None  # The releases that the authors have locked.
    limits: dict[Limit, Reason] = field(default_factory=dict)
    _attempts: list[Attempt] = field(default_factory=list)
    _newest: dict[str, str] = field(default_factory=dict)  # What each package was before anything held it back.
    _typos: set[str] = field(default_factory=set)  # The signatures of failures that no release mends.
    _last_failure: Failure | None = None

    def solve(self, more: Sequence[Limit] = (), day: datetime.datetime | None = None) -> tuple[Solution, list[Held]]:
        """Return the newest solution that has the names, within the limits so far and some more."""
        while True:
            solution, held = self._on_some_python([*self.limits, *more], day or self.day)
            self._newest = self._newest or solution.versions
            unmet = {limit: reason for limit, reason in self._unmet_needs(solution) if limit not in self.limits}
            if not unmet:
                return solution, [*self._held_by_code(solution), *held]
            self.limits |= unmet

    def has_solution(self, needs: NameNeeds) -> bool:
        """Return whether some stack without a known fault meets some needs. The search stays as it is."""
        try:
            replace(self, needs=needs, limits={}, _newest={}).solve()
        except (NoSolution, InstallFailed, Unavoidable):
            return False
        return True

    def gather_needs(self, usage: Usage, is_side_code: Callable[[str], bool]) -> None:
        """Take the needs of all files. Where they leave no solution, those that need the oldest releases give way."""
        of_all = NameNeeds(self.needs.histories, self.requirements, self.needs.fixed_python)
        of_all.gather(usage, is_side_code)
        self.needs.gather(Usage(), is_side_code)  # Only the project's bounds so far.
        if self.has_solution(of_all) or not self.has_solution(self.needs):
            self.needs = of_all
        else:
            self.needs.gather(usage, is_side_code, self.has_solution)

    def revive(self) -> tuple[Solution, list[Held]]:
        """Return a solution that works, and the packages that it holds back."""
        try:
            while True:
                solution, held = self.solve()
                attempt = self._attempt(solution)
                if not attempt.failures:
                    return solution, held
                self._get_past(attempt)
        except BudgetSpent as error:
            error.message += "; a stack that works may still exist"
            error.detail = None
            if self._last_failure:
                error.detail = self._last_failure.ending
            error.hint = "pin the packages whose versions you know, or try --as-of DATE"
            raise

    def try_as_it_is(self) -> Attempt:
        """Try the stack within the limits so far, adding only the packages that turn out to be missing."""
        while True:
            attempt = self._attempt(self.solve()[0])
            failure = next(iter(attempt.failures), None)
            remedies = self._missing_packages(failure, attempt.solution) if failure else []
            new = [limit for limit in remedies if limit not in self.limits and self.attempt_within([limit])]
            if not (failure and new):
                return attempt
            self.limits[new[0]] = failure.reason

    def last_attempt_with(self, failure: Failure) -> Attempt | None:
        return next((item for item in self._attempts if failure in item.failures), None)

    def causes_of(self, failure: Failure, solution: Solution) -> Iterator[Cause]:
        """Yield the changes that explain a failure: by the shipped history, and then by reading releases."""
        versions = solution.versions
        yield from filter(None, [failure.reason.cause, *causes_in(failure.log, self.needs.histories, versions)])
        if failure.reason.why is not Why.NOT_BUILT:
            yield from self.explainer.causes_in(failure.log, versions)

    def obstacle_in(self, failure: Failure) -> OtherCause | None:
        """Return why no other stack would mend a failure, if that is known."""
        return other_cause(failure.log, self.own_modules) or self.explainer.syntax_bug(failure.log)

    def candidate(self, solution: Solution) -> Candidate:
        """Return a solution as a candidate, named for the packages that it holds back."""
        versions = solution.versions
        limited = {limit.name for limit in self.limits}
        older = [
            name for name, version in versions.items() if self._newest.get(name, version) != version or name in limited
        ]
        older.sort(key=lambda name: (name not in limited, name in (*_TOOLS, "setuptools", "packaging")))
        if self.keep:
            return Candidate(f"the authors' lock on Python {series(solution.python)}", solution)
        if self.day:
            held = "".join(f", {name} {versions[name]}" for name in older[:3] if name != "python")
            return Candidate(f"the stack of {self.day.date()} on Python {series(solution.python)}{held}", solution)
        return Candidate(some((f"{name} {versions[name]}" for name in older), 4) or "the newest releases", solution)

    def _get_past(self, attempt: Attempt) -> None:
        """Add the limits that get past an attempt's first failure, or raise an error."""
        failure, solution = attempt.failures[0], attempt.solution
        if not attempt.install_error and (obstacle := self.obstacle_in(failure)):
            raise NoStackWorks(failure, obstacle=obstacle)
        is_of_python = any(cause.package == "python" for cause in causes_in(failure.log, self.needs.histories)[:1])
        if is_of_python and not failure.suspects and (pythons := self._other_pythons_for(failure)):
            raise NoStackWorks(failure, pythons)  # The project's own code needs it, whatever the packages are.
        if self._by_traceback(failure, solution) or self._by_release(failure, solution):
            return
        if failure.may_be_typo:
            self._typos.add(failure.signature)
            return
        pythons = self._other_pythons_for(failure)
        if attempt.install_error and not (self.needs.fixed_python and pythons):
            raise attempt.install_error
        if attempt.install_error or self.day or not self._by_date(failure, solution):
            raise NoStackWorks(failure, pythons)

    def _attempt(self, solution: Solution) -> Attempt:
        for oracle in self.oracles:
            outcome = self.session.run(self.candidate(solution), oracle)
            if outcome.obstacle:  # An old source distribution often builds only on a Python of its day.
                failure = Failure(Reason(Why.NOT_BUILT, found=outcome.obstacle.message), outcome.log, ("python",))
                return Attempt(solution, (failure,), outcome.obstacle)
            if failures := tuple(item for item in outcome.failures if item.signature not in self._typos):
                self._last_failure = failures[0]
                self._attempts.append(Attempt(solution, failures))
                return self._attempts[-1]
        return Attempt(solution, ())

    def attempt_within(self, more: Sequence[Limit], day: datetime.datetime | None = None) -> Attempt | None:
        """Try the solution within some more limits. Returns None if there is none."""
        try:
            solution, _ = self.solve(more, day)
        except (NoSolution, InstallFailed, Unavoidable, NoUploadTimes):
            return None
        return self._attempt(solution)

    def _held_by_code(self, solution: Solution) -> list[Held]:
        versions = solution.versions
        reasons = {limit.name: reason for limit, reason in self.limits.items() if limit.name in versions}
        return [Held(name, self._newest.get(name), versions[name], reason) for name, reason in reasons.items()]

    def _unmet_needs(self, solution: Solution) -> Iterator[tuple[Limit, Reason]]:
        """Yield a limit for each name that the solution's releases lack."""
        for need in self.needs.needs:
            history = need.history
            version = solution.versions.get(history.package)
            clauses = history.clauses(self.needs.masks[history.package])
            if version is None and history.package == "setuptools":  # Old code takes it for granted.
                reason = need.reason(history.series[-1].version)
                yield from ((Limit(history.package, clause, is_needed=True), reason) for clause in clauses)
            elif version and not need.mask & history.bit(version):
                unmet = (clause for clause in clauses if not within(version, clause))
                yield from ((Limit(history.package, clause), need.reason(version)) for clause in unmet)

    def _masks(self, limits: Sequence[Limit]) -> Masks:
        """Return the series that the limits leave open, for each package whose history is known."""
        masks = {"python": self.needs.masks["python"]}
        for limit in limits:
            if history := self.needs.histories.of_package(limit.name):
                fitting = history.where(partial(_is_within, limit.clause))
                masks[limit.name] = masks.get(limit.name, self.needs.allowed(limit.name)) & fitting
        return masks

    def _allowed_pythons(self) -> list[str]:
        return self.needs.pythons({"python": self.needs.allowed("python")})

    def _on_some_python(self, limits: list[Limit], day: datetime.datetime | None) -> tuple[Solution, list[Held]]:
        """Solve on the newest Python that the history allows. Where that fails and Python may move, try older ones."""
        errors = []
        for choice in self._python_limits(limits):
            request = self._request((*limits, *choice), day)
            try:
                return Steering(self.session, request, self.known).run()
            except (NoSolution, InstallFailed) as error:
                errors.append(error)
        raise errors[0]

    def _request(self, limits: tuple[Limit, ...], day: datetime.datetime | None) -> SolveRequest:
        is_conda = any(item.manager == "conda" for item in self.requirements)
        return SolveRequest(
            self.requirements, limits, day=day, python=None if is_conda else self.python, keep=self.keep
        )

    def _python_limits(self, limits: list[Limit]) -> list[list[Limit]]:
        """Return the limits on Python to solve with in turn: for the newest, every second older one, and the oldest."""
        if self.python and any(item.manager == "conda" for item in self.requirements):
            return [[Limit("python", f"=={self.python}.*")], []]
        if self.python:
            return [[]]
        pythons = self.needs.pythons(self._masks(limits))[::-1]
        if limits and not pythons:
            wanted = some(item.name + item.clause for item in limits)
            raise NoSolution(f"no Python that the project allows has {wanted}")
        if self.needs.fixed_python or not pythons:
            return [[]]
        chosen = pythons[:1]
        if any(item.manager == "pip" for item in self.requirements):  # conda's solver picks a Python by itself.
            chosen += [*pythons[2:-1:2], *pythons[1:][-1:]]
        newest = self._allowed_pythons()[-1]
        return [[] if name == newest else [Limit("python", f"<={name}.99")] for name in chosen]

    def _remedies(self, failure: Failure, solution: Solution) -> Iterator[Limit]:
        """Yield the limits that a traceback points to."""
        yield from self._missing_packages(failure, solution)
        yield from limits_for_causes(self.causes_of(failure, solution), solution)
        yield from limits_for_libraries(failure, solution)

    def _missing_packages(self, failure: Failure, solution: Solution) -> Iterator[Limit]:
        return missing_packages(failure, solution, self.needs.histories, self.own_modules, is_dated=bool(self.day))

    def _by_traceback(self, failure: Failure, solution: Solution) -> bool:
        """Add the first limit that the traceback points to and that helps. Returns whether there was one."""
        for limit in self._remedies(failure, solution):
            if limit in self.limits:
                continue
            attempt = self.attempt_within([limit])
            if attempt and (attempt.is_past(failure) or (limit.is_needed and attempt.install_error)):
                self.limits[limit] = failure.reason
                return True
        return False

    def _other_pythons_for(self, failure: Failure) -> list[str]:
        """Return the Pythons that a traceback's remedy needs, if the project allows none of them."""
        python = self.needs.histories.of_package("python")
        causes = causes_in(failure.log, self.needs.histories)
        if python is None or not causes:
            return []
        masks = self._masks([Limit(cause.package, cause.clause) for cause in causes if cause.package != "python"])
        clause = next((cause.clause for cause in causes if cause.package == "python"), "")
        found = self.needs.pythons(masks | {"python": python.where(lambda item: within(item.series, clause))})
        return [] if set(found) & set(self._allowed_pythons()) else found

    def _by_release(self, failure: Failure, solution: Solution) -> bool:
        """Go back through the releases of the packages in the traceback. Returns whether one mends the failure."""
        for name in failure.suspects[:_MOST_SUSPECTS]:
            if name in solution.versions and (clause := self.loosest_limit(name, solution, failure)):
                self.limits[Limit(name, clause)] = failure.reason
                return True
        return False

    def loosest_limit(
        self, name: str, solution: Solution, failure: Failure, beside: Sequence[Limit] = (), floor: str = "0"
    ) -> str | None:
        """Return the loosest limit on a package that mends a failure, if there is one above the floor."""
        # The Nth earlier release is the newest below the Nth of these.
        bounds = [series(solution.python) if name == "python" else solution.versions[name]]

        def ask(position: int) -> Answer:
            while len(bounds) <= position:
                earlier = self._series_before(name, bounds[-1], solution)
                if earlier is None or not within(earlier, f">={floor}"):
                    return "skip"
                bounds.append(earlier)
            attempt = self.attempt_within([*beside, Limit(name, f"<{bounds[position]}")])
            if attempt is None or name not in attempt.solution.versions:
                return "skip"
            if attempt.install_error and name != "python":
                return "skip"
            if attempt.mends(failure):
                return "good"
            return "bad"

        position = gallop(ask)
        return None if position is None else f"<{bounds[position]}"

    def _series_before(self, name: str, bound: str, solution: Solution) -> str | None:
        """Return the series of a package's newest release below a bound."""
        if name == "python":
            older = (
                []
                if self.python
                else [item for item in self.needs.pythons(self.needs.masks) if within(item, f"<{bound}")]
            )
            return next(reversed(older), None)
        limits = (*self.limits, Limit("python", f"=={series(solution.python)}.*"), Limit(name, f"<{bound}"))
        found = self.session.solution(self._request(limits, self.day))
        if found is None or name not in found.versions:
            return None
        return series(found.versions[name])

    def _by_date(self, failure: Failure, solution: Solution) -> bool:
        """Find a day on which it worked, then the fewest packages that must stay, then how far each can move."""
        attempts = (self.attempt_within((), day) for day in self._days_to_try(failure, solution))
        working = next((attempt.solution for attempt in attempts if attempt and attempt.mends(failure)), None)
        if working is None:
            return False

        old, new = working.versions, solution.versions
        moved = [name for name in old if new.get(name, old[name]) != old[name] and name not in _TOOLS]
        moved.sort(key=lambda name: name not in ("python", *failure.suspects))
        caps = {name: f"<={series(old[name])}.99" if name == "python" else f"<={old[name]}" for name in moved}
        experiment = _HoldingBack(self, failure, solution, working)
        needed = isolate({}, caps, experiment) if experiment.turns(caps) else None
        if needed is None:
            return False
        self.limits |= dict.fromkeys(_limits(needed), failure.reason)
        return True

    def _days_to_try(self, failure: Failure, solution: Solution) -> list[datetime.datetime]:
        days = [self.today - datetime.timedelta(365 * years) for years in _YEARS_BACK]
        history = self.needs.histories.of_package(next(iter(failure.suspects), ""))
        if history is None:
            return days
        # A package that was abandoned long ago is unlikely to work on last year's stack either.
        for release in history.among(history.bit(solution.versions.get(history.package, ""))):
            return [day for day in days if day.year <= int(release.date[:4]) + 3] or days[-1:]
        return days


@dataclass(frozen=True)
class _HoldingBack(Experiment[str, str]):
    """Tries the failing stack with some packages no newer than in a working one. A value is a clause on a version."""

    search: WorkingStackSearch
    failure: Failure
    failing: Solution
    working: Solution

    def turns(self, changes: Mapping[str, str]) -> bool:
        attempt = self.search.attempt_within(_limits(changes))
        return attempt is not None and attempt.mends(self.failure)

    def narrowed(self, key: str, changes: Mapping[str, str]) -> Mapping[str, str]:
        floor = series(self.working.versions[key])
        looser = self.search.loosest_limit(key, self.failing, self.failure, _limits(without(changes, key)), floor)
        return {**changes, key: looser or changes[key]}


def _limits(clauses: Mapping[str, str]) -> list[Limit]:
    return [Limit(name, clause) for name, clause in clauses.items()]


def _is_within(clause: str, item: Series) -> bool:
    return within(item.version, clause) or within(item.series, clause)
