"""Search for the newest stack on which a project's code works.

The names that the code uses set the first limits. Each failure of a trial then adds one: the limit that its traceback
points to; else the newest release of a package in that traceback with which the failure goes; else those packages
that must stay as they were on a day when it all worked.
"""

import contextlib
import datetime
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from envcheck.bisecting.search import smallest_set
from envcheck.catalog.ranges import within
from envcheck.explaining.causes import causes_in
from envcheck.locking.resolver import Resolver
from envcheck.locking.solution import Held, Limit, Solution
from envcheck.locking.steering import Steering, Unavoidable
from envcheck.locking.trials import Bench, Setback
from envcheck.locking.wishes import Wishes
from envcheck.model.errors import InstallFailed, NoSolution, OutOfTrials
from envcheck.model.history import Series
from envcheck.model.platforms import series
from envcheck.model.reasons import Reason, Why
from envcheck.model.requirements import Requirement
from envcheck.model.text import some

MAX_TRIALS = 40
TIME_LIMIT = 1200
_YEARS_BACK = (0.5, 1, 2, 3, 5, 7, 9)
_TOOLS = ("pip", "wheel", "certifi")  # They come with Python, and no result depends on them.
Limits = dict[Limit, Reason]


class Stuck(Exception):
    """No stack that was tried gets past a failure."""

    def __init__(self, setback: Setback, pythons: Sequence[str] = ()) -> None:
        self.setback = setback
        self.pythons = pythons  # Those on which the traceback's own remedy could be installed.


@dataclass
class Revival:
    """The search for one platform. `steer` gives the steering around known faults, for a way to solve."""

    resolver: Resolver
    requirements: Sequence[Requirement]
    wishes: Wishes
    steer: Callable[[Callable[[Sequence[Limit]], Solution]], Steering]
    bench: Bench
    limits: Limits = field(default_factory=dict)
    newest: dict[str, str] = field(default_factory=dict)  # What each package was before anything held it back.
    _tried: dict[object, Setback | None] = field(default_factory=dict)
    _deadline: float = field(default_factory=lambda: time.monotonic() + TIME_LIMIT)

    def solve(self, more: Sequence[Limit] = (), resolver: Resolver | None = None) -> tuple[Solution, list[Held]]:
        """Return the newest solution that has the names, within the limits so far and some more."""
        resolver = resolver or self.resolver
        while True:
            solution, held = self._on_some_python([*self.limits, *more], resolver)
            self.newest = self.newest or solution.stack.versions
            if not (
                unmet := {limit: reason for limit, reason in self._unmet_wishes(solution) if limit not in self.limits}
            ):
                return solution, held
            self.limits |= unmet

    def held(self, solution: Solution) -> list[Held]:
        """Return each package that the code's needs hold back, with the reason."""
        versions = solution.stack.versions
        return list(
            {
                limit.name: Held(limit.name, self.newest.get(limit.name), versions[limit.name], reason)
                for limit, reason in self.limits.items()
                if limit.name in versions
            }.values()
        )

    def revive(self) -> tuple[Solution, list[Held]]:
        """Return a solution that works, installed in the bench."""
        while True:
            solution, held = self.solve()
            if (setback := self._trial(solution)) is None:
                if self.bench.holds != solution.packages:
                    self.bench.setback(solution)
                return solution, held
            if self._by_traceback(setback, solution) or self._by_release(setback, solution):
                continue
            if setback.is_doubtful:
                self.bench.hopeless.add(setback.signature)
                self._tried.clear()
            elif setback.unbuilt and not (self.resolver.python and self._pythons_for(setback)):
                raise setback.unbuilt
            elif setback.unbuilt or not self._by_date(setback, solution):
                raise Stuck(setback, self._pythons_for(setback))

    def _unmet_wishes(self, solution: Solution) -> Iterator[tuple[Limit, Reason]]:
        for need in self.wishes.needs:
            history, version = need.history, solution.stack.versions.get(need.history.package)
            is_needed = version is None and history.package == "setuptools"
            if is_needed or (version and not need.mask & history.bit(version)):
                for clause in history.clauses(self.wishes.masks[history.package]):
                    if is_needed or not within(version or "", clause):
                        yield (
                            Limit(history.package, clause, is_needed),
                            need.reason(version or history.series[-1].version),
                        )

    def _masks(self, limits: Sequence[Limit]) -> dict[str, int]:
        masks = {"python": self.wishes.masks["python"]}
        for limit in limits:
            if history := self.wishes.histories.of_package(limit.name):
                fitting = history.where(partial(_is_within, limit.clause))
                masks[limit.name] = masks.get(limit.name, self.wishes.allowed(limit.name)) & fitting
        return masks

    def _on_some_python(self, limits: list[Limit], resolver: Resolver) -> tuple[Solution, list[Held]]:
        """Solve on the newest Python that the history allows. Where that fails and Python may move, try older ones."""
        pythons = self.wishes.pythons(self._masks(limits))
        if limits and not pythons:
            raise NoSolution(
                f"no Python that the project allows has {some(item.name + item.clause for item in limits)}"
            )
        choices: list[list[Limit]] = [[]]
        if resolver.conda and pythons:
            usual = self.wishes.pythons({"python": self.wishes.allowed("python")})
            choices = [[] if name == usual[-1] else [Limit("python", f"<={name}.99")] for name in pythons[::-1]]
            has_pip = any(item.manager == "pip" for item in self.requirements)
            choices = [*choices[:1], *choices[2:-1:2], *choices[1:][-1:]] if has_pip else choices[:1]
        failures = []
        for choice in choices:
            try:
                return self.steer(partial(self._solve_within, resolver, [*limits, *choice])).run()
            except (NoSolution, InstallFailed) as error:
                failures.append(error)
        raise failures[0]

    def _solve_within(self, resolver: Resolver, limits: list[Limit], steered: Sequence[Limit]) -> Solution:
        return resolver.solve(self.requirements, [*limits, *steered])

    def _trial(self, solution: Solution) -> Setback | None:
        if solution.packages not in self._tried:
            if len(self._tried) >= MAX_TRIALS or time.monotonic() > self._deadline:
                last = next(item for item in reversed(self._tried.values()) if item)
                raise OutOfTrials(
                    f"gave up after {len(self._tried)} trials; a stack that works may still exist",
                    detail=last.ending,
                    hint="pin the packages whose versions you know, or try --as-of DATE",
                )
            versions = solution.stack.versions
            held = {limit.name for limit in self.limits}
            older = sorted(
                (name for name in versions if self.newest.get(name, versions[name]) != versions[name] or name in held),
                key=lambda name: (name not in held, name in (*_TOOLS, "setuptools", "packaging")),
            )
            limits = some((f"{name} {versions[name]}" for name in older), 4)
            with self.resolver.progress.step(
                f"Trial {len(self._tried) + 1} of at most {MAX_TRIALS}: {limits or 'the newest releases'}"
            ):
                self._tried[solution.packages] = self.bench.setback(solution)
        return self._tried[solution.packages]

    def _outcome(
        self, more: Sequence[Limit], resolver: Resolver | None = None
    ) -> tuple[Solution, Setback | None] | None:
        """Return the solution within some more limits and how it fares, or None if none can be installed."""
        with contextlib.suppress(NoSolution, InstallFailed, Unavoidable):
            solution, _ = self.solve(more, resolver)
            return solution, self._trial(solution)
        return None

    def _remedies(self, setback: Setback, solution: Solution) -> Iterator[Limit]:
        """Yield the limits that a traceback points to."""
        versions = solution.stack.versions
        for cause in filter(None, [setback.reason.cause, *causes_in(setback.log, self.wishes.histories, versions)]):
            if cause.package in (*versions, "setuptools") and cause.clause:
                yield Limit(cause.package, cause.clause, is_needed=cause.package not in versions)
            if cause.subject.startswith("distutils"):
                yield Limit("setuptools", "", is_needed=True)
        # A package may offer a name only where another one is installed, as scipy.misc does with Pillow.
        history = self.wishes.histories.of_package(setback.reason.package or "")
        if history and setback.reason.why is Why.NO_SUCH_NAME:
            yield from (Limit(name, "", is_needed=True) for name in history.beside if name not in versions)
        # An installed package may import another one without declaring it.
        for module in (
            re.findall(r"No module named '?(\w+)'?$", setback.log, re.MULTILINE)[:2] if setback.suspects else ()
        ):
            if (name := self.wishes.histories.distribution_of(module)) and name not in versions:
                yield Limit(name, "", is_needed=True)

    def _by_traceback(self, setback: Setback, solution: Solution) -> bool:
        for limit in self._remedies(setback, solution):
            outcome = None if limit in self.limits else self._outcome([limit])
            if outcome and (_is_past(setback, outcome[1]) or (limit.is_needed and outcome[1] and outcome[1].unbuilt)):
                self.limits[limit] = setback.reason
                if limit.is_needed and limit.name != "setuptools":  # Imported by itself, it shows its own failures.
                    self.bench.requirements = [
                        *self.bench.requirements,
                        Requirement(limit.name, "pip", limit.name, "", None),
                    ]
                    self._tried.pop(outcome[0].packages)
                return True
        return False

    def _pythons_for(self, setback: Setback) -> list[str]:
        python = self.wishes.histories.of_package("python")
        causes = causes_in(setback.log, self.wishes.histories)
        masks = self._masks([Limit(cause.package, cause.clause) for cause in causes if cause.package != "python"])
        clause = next((cause.clause for cause in causes if cause.package == "python"), "")
        found = (
            self.wishes.pythons(masks | {"python": python.where(lambda item: within(item.series, clause))})
            if python and causes
            else []
        )
        return [] if set(found) & set(self.wishes.pythons({"python": self.wishes.allowed("python")})) else found

    def _by_release(self, setback: Setback, solution: Solution) -> bool:
        """Go back through the releases of a package in the traceback, in growing steps, until the failure goes."""
        for name in setback.suspects[:3]:
            if name in solution.stack.versions and (
                clause := self._last_that(name, solution, partial(_is_mended, setback))
            ):
                self.limits[Limit(name, clause)] = setback.reason
                return True
        return False

    def _last_that(
        self, name: str, solution: Solution, is_good: Callable[[Setback | None], bool], floor: str = "0"
    ) -> str | None:
        """Return the loosest limit on a package with which a trial is good, if there is one above the floor."""
        # The Nth earlier release is the newest below the Nth of these.
        bounds = [series(solution.python) if name == "python" else solution.stack.versions[name]]

        def is_good_at(index: int) -> bool | None:
            with contextlib.suppress(NoSolution, InstallFailed):
                while (
                    len(bounds) <= index
                    and (earlier := self._before(name, bounds, solution))
                    and within(earlier, f">={floor}")
                ):
                    bounds.append(earlier)
            outcome = self._outcome([Limit(name, f"<{bounds[index]}")]) if index < len(bounds) else None
            is_untried = outcome is None or (name != "python" and outcome[1] and outcome[1].unbuilt)
            return is_good(outcome[1]) if outcome and not is_untried and name in outcome[0].stack.versions else None

        bad, good = -1, 0
        while not (verdict := is_good_at(good)):
            if verdict is None and good == bad + 1:
                return None
            bad, good = (good, 2 * good + 1) if verdict is False else (bad, min(len(bounds) - 1, (bad + good + 1) // 2))
            if good <= bad:
                return None
        while good - bad > 1:
            middle = (bad + good) // 2
            bad, good = (bad, middle) if is_good_at(middle) else (middle, good)
        return f"<{bounds[good]}"

    def _before(self, name: str, bounds: list[str], solution: Solution) -> str | None:
        """Return the start of the series that has the release before the last bound."""
        if name == "python":
            return next(
                (item for item in self.wishes.pythons(self.wishes.masks)[::-1] if within(item, f"<{bounds[-1]}")), None
            )
        versions = self.resolver.solve(
            self.requirements,
            [*self.limits, Limit("python", f"=={series(solution.python)}.*"), Limit(name, f"<{bounds[-1]}")],
        ).stack.versions
        return series(versions[name]) if name in versions else None

    def _by_date(self, setback: Setback, solution: Solution) -> bool:
        """Find a day on which it worked, then the fewest packages that must stay, then how far each can move."""
        today = self.resolver.as_of or datetime.datetime.now(datetime.UTC)
        days = [today - datetime.timedelta(365 * years) for years in _YEARS_BACK]
        # A package that was abandoned long ago is unlikely to work on last year's stack either.
        history = self.wishes.histories.of_package(next(iter(setback.suspects), ""))
        last = history.among(history.bit(solution.stack.versions.get(history.package, ""))) if history else []
        days = [day for day in days if not last or day.year <= int(last[0].date[:4]) + 3] or days[-1:]
        then = (self._outcome((), self.resolver.as_of_day(day)) for day in days)
        working = next((outcome[0] for outcome in then if outcome and _is_mended(setback, outcome[1])), None)
        if working is None:
            return False
        old, new = working.stack.versions, solution.stack.versions
        moved = [name for name in old if new.get(name, old[name]) != old[name] and name not in _TOOLS]
        caps = [Limit(name, f"<={series(old[name])}.99" if name == "python" else f"<={old[name]}") for name in moved]

        def works(chosen: list[Limit]) -> bool:
            outcome = self._outcome(chosen)
            return outcome is not None and _is_mended(setback, outcome[1])

        needed = (
            smallest_set(sorted(caps, key=lambda cap: cap.name not in ("python", *setback.suspects)), works)
            if works(caps)
            else []
        )
        self.limits |= dict.fromkeys(needed, setback.reason)
        for cap in needed:
            del self.limits[cap]
            looser = self._last_that(cap.name, solution, partial(_is_mended, setback), series(old[cap.name]))
            self.limits[replace(cap, clause=looser or cap.clause)] = setback.reason
        return bool(needed)


def _is_past(setback: Setback, now: Setback | None) -> bool:
    """Return whether a trial has got past a failure. For a mere doubt, another failure is no progress."""
    if now and now.unbuilt:
        return False
    return now is None or (now.signature != setback.signature and (now.is_doubtful or not setback.is_doubtful))


def _is_mended(setback: Setback, now: Setback | None) -> bool:
    """Return whether what failed now works. In a blind search, another error in the same import is no progress."""
    return _is_past(setback, now) and not (now and setback.reason.subject in now.failing)


def _is_within(clause: str, item: Series) -> bool:
    return within(item.version, clause) or within(item.series, clause)
