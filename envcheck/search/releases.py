"""Find the release or the commit of one package at which a candidate turns from good to bad, or back."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from envcheck.base.bisection import Answer, ancestors, find_boundary, find_commit
from envcheck.base.errors import EnvcheckError, InstallFailed, NoSolution
from envcheck.base.names import family, pypi_name
from envcheck.base.values import replace
from envcheck.base.versions import is_newer
from envcheck.check.history import Cause, Histories
from envcheck.check.tracebacks.causes import causes_in
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Source
from envcheck.search.moving import PYTHON, Changes, StackMover
from envcheck.search.session import Oracle
from envcheck.search.trials import Boundary, Trial
from envcheck.solve.candidates import Candidate
from envcheck.solve.releases.listing import CommitGraph
from envcheck.solve.solution import Limit


class Releases(Protocol):
    """Knows what there is to try. `solve/releases/listing.py` has the real one."""

    def versions(self, package: LockedPackage) -> list[str]: ...

    def commits(self, source: Source, refs: Sequence[str]) -> CommitGraph: ...


@dataclass
class Bisection:
    """Tries the releases of `package` in the stack of `mover`."""

    mover: StackMover
    oracle: Oracle[object]
    releases: Releases
    histories: Histories
    package: LockedPackage
    _tried: dict[str, Trial] = field(default_factory=dict)
    _may_build: bool = False
    _sought: Collection[Cause] | None = None  # What the bad end's traceback blames, once that has been tried.

    def run(self, good: str, bad: str) -> Boundary:
        """Return the boundary between two releases or git refs, whichever is the later."""
        source = self.package.source
        if source and source.kind == "vcs":
            return self._of_commits(source, good, bad)
        for version in (good, bad):
            if not re.fullmatch(r"\d[\w.!+]*", version):
                hint = f"git refs need a target that has {self.package.name} from git"
                raise EnvcheckError(f"`{version}` is not a version", hint=hint)
        if good == bad:
            raise EnvcheckError("--good and --bad are the same release", hint="give one that works and one that fails")

        self._may_build = not all(map(self._has_wheel, (good, bad)))
        self._check_ends(partial(self.try_release, good), partial(self.try_release, bad))
        is_fix = is_newer(good, bad, self.package.manager)
        if is_fix:
            low, high = (bad, good)
        else:
            low, high = (good, bad)
        versions = [low, *self._between(low, high), high]
        before, after, hidden = find_boundary(
            versions, self._tried[low].outcome.answer, lambda version: self.try_release(version).outcome.answer
        )
        if is_fix:
            before, after = after, before
        return Boundary(self.package, self._tried[before], self._tried[after], self._tried[bad], is_fix, tuple(hidden))

    def try_release(self, version: str) -> Trial:
        """Return how one release fares."""
        return self._try(version, self._at(version))

    def newest(self, after: str) -> str | None:
        """Return the latest release, if it is later than `after`."""
        return next(reversed(self._between(after, None)), None)

    def _at(self, version: str) -> LockedPackage:
        return LockedPackage(self.package.name, version, self.package.manager)

    def _changes(self, package: LockedPackage) -> Changes:
        return {(package.manager, package.key): package}

    def _has_wheel(self, version: str) -> bool:
        try:
            self.mover.moved(self._changes(self._at(version)))
        except (NoSolution, InstallFailed):
            return False
        return True

    def _between(self, low: str, high: str | None) -> list[str]:
        manager = self.package.manager
        if (manager, self.package.key) == PYTHON:
            python = self.histories.of_package("python")
            listed = [item.series for item in python.series] if python else []
        else:
            listed = self.releases.versions(self.package)
        later = [version for version in listed if is_newer(version, low, manager)]
        return [version for version in later if high is None or is_newer(high, version, manager)]

    def _check_ends(self, try_good: Callable[[], Trial], try_bad: Callable[[], Trial]) -> None:
        """Try both ends. The good one is tried again once it is known which failure is the one being sought."""
        first = try_good()
        bad = try_bad()
        self._sought = self._causes(bad)
        del self._tried[first.label]
        check_ends(try_good(), bad)

    def _try(self, label: str, package: LockedPackage) -> Trial:
        """Try one release or commit. Where it fails on another package's version, that package gives way."""
        if label not in self._tried:
            trial = self._within(label, package, ())
            limits = [Limit(cause.package, cause.clause) for cause in self._causes(trial) if self._is_in_the_way(cause)]
            if limits:
                around = self._within(label, package, limits[:1])
                if not around.outcome.obstacle:
                    trial = around
            self._tried[label] = trial
        return self._tried[label]

    def _within(self, label: str, package: LockedPackage, limits: Sequence[Limit]) -> Trial:
        session = self.mover.session
        title = f"{package.name} {label}"
        try:
            stack = self.mover.moved(self._changes(package), limits, [package.key] if self._may_build else [])
        except (NoSolution, InstallFailed) as error:
            return Trial(label, session.skip(title, error))
        return Trial(label, session.run(Candidate(title, stack), self.oracle), stack)

    def _causes(self, trial: Trial) -> list[Cause]:
        if trial.stack is None or trial.outcome.answer == "good":
            return []
        versions = trial.stack.versions
        return [cause for cause in causes_in(trial.outcome.log, self.histories, versions) if cause.package in versions]

    def _is_in_the_way(self, cause: Cause) -> bool:
        """Return whether a cause lies in another package, and is not the very failure that is being sought."""
        own = (self.package.key, family(pypi_name(self.package.name) or ""), "python")
        if self._sought is None or cause.package in own or not cause.clause:
            return False
        return not any((cause.package, cause.subject) == (other.package, other.subject) for other in self._sought)

    def _of_commits(self, source: Source, good_ref: str, bad_ref: str) -> Boundary:
        graph = self.releases.commits(source, [good_ref, bad_ref])
        good, bad = graph.ends
        if good == bad:
            raise EnvcheckError("--good and --bad are the same commit", hint="give one that works and one that fails")

        def try_commit(commit: str) -> Trial:
            return self._try(commit, replace(self.package, source=replace(graph.source, commit=commit)))

        self._check_ends(partial(try_commit, good), partial(try_commit, bad))
        before_good, before_bad = ancestors(graph.parents, good), ancestors(graph.parents, bad)
        is_fix = bad in before_good
        if is_fix:
            old, new = (bad, good)
        else:
            old, new = (good, bad)
        if not is_fix and good not in before_bad:
            old = next((commit for commit in graph.parents if commit in before_good and commit in before_bad), "")
            if not old or try_commit(old).outcome.answer != "good":
                message = "the two ends are on different branches, and the commit where they part is not good"
                raise EnvcheckError(message, hint="give an older --good")

        def is_like_old(commit: str) -> Answer:
            answer = try_commit(commit).outcome.answer
            if answer == "skip":
                return answer
            if answer == self._tried[old].outcome.answer:
                return "good"
            return "bad"

        before, after, hidden = find_commit(graph.parents, old, new, is_like_old)
        if is_fix:
            before, after = after, before
        sides = (self._tried[before], self._tried[after], self._tried[bad])
        return Boundary(self.package, *sides, is_fix, tuple(hidden), source.url.removeprefix("git+"))


def check_ends(good: Trial, bad: Trial) -> None:
    """Raise an error unless the two ends are what the user says."""
    hints = {
        "good": "check that the command exits 0 where all is well",
        "bad": "check that the command fails on the fault; --repeat catches one that comes and goes",
    }
    if (good.outcome.answer, bad.outcome.answer) == ("bad", "good"):
        hints["good"] = "swap --good and --bad"
    for trial, wanted in ((good, "good"), (bad, "bad")):
        outcome = trial.outcome
        if outcome.answer == "skip":
            message = f"the {wanted} end, {trial.label}, cannot be tried"
            raise EnvcheckError(message, detail=outcome.last_words, hint=f"choose another --{wanted}")
        if outcome.answer != wanted:
            message = f"the {wanted} end, {trial.label}, is {outcome.answer}"
            raise EnvcheckError(message, detail=f"{outcome.manner}\n{outcome.last_words}", hint=hints[wanted])
