"""Find what makes one stack bad where another is good: the fewest changes, and then the release of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from envcheck.base.errors import EnvcheckError, InstallFailed, NoSolution
from envcheck.base.platforms import is_before, series
from envcheck.base.text import count, some
from envcheck.check.history import Histories
from envcheck.project.locks import LockedPackage
from envcheck.search.isolating import Experiment, isolate, without
from envcheck.search.moving import Key, StackMover, changed_keys, packages_by_key
from envcheck.search.releases import Bisection, Releases, check_ends
from envcheck.search.session import BudgetSpent, Oracle, Session
from envcheck.search.trials import Boundary, Trial
from envcheck.solve.candidates import Candidate
from envcheck.solve.solution import Solution

_MOST_NARROWED = 3


class Causes(Struct, frozen=True):
    """The smallest set of changes that turns the good stack bad."""

    keys: Sequence[Key]
    changes: Sequence[str]  # In words.
    narrowed: Sequence[tuple[Boundary, Bisection]]


@dataclass(frozen=True)
class _Choice:
    """What a stack has of a package: a release, or nothing. Two are equal if their releases are."""

    release: object
    package: LockedPackage | None = field(compare=False)


Choices = Mapping[Key, _Choice]


@dataclass
class CauseSearch(Experiment[Key, _Choice]):
    """Every candidate starts from the good stack, and moves no further from it than a change demands."""

    session: Session
    oracle: Oracle[object]
    releases: Releases
    histories: Histories
    good: Solution
    bad: Solution
    names: tuple[str, str] = ("the good lock", "the bad lock")
    _described: list[str] = field(default_factory=list)
    _boundaries: list[tuple[Boundary, Bisection]] = field(default_factory=list)

    def run(self) -> Causes:
        """Return the causes. Raises `EnvcheckError` if the two stacks are not good and bad."""
        if not self._all_changes:
            raise EnvcheckError(
                f"{self.names[0]} and {self.names[1]} have the same packages",
                hint="give the lock that worked and the one that fails",
            )
        check_ends(self._run(self.names[0], self.good), self._run(self.names[1], self.bad))
        causes = isolate({}, self._all_changes, self)
        assert causes is not None  # All the changes together are the bad stack.
        along = [key[1] for key in changed_keys(self.good, self._with(causes).stack or self.bad) if key not in causes]
        if along:
            self._described.append(f"their requirements also moved {some(along, 8)}")
        return Causes(list(causes), self._described, self._boundaries)

    def turns(self, changes: Choices) -> bool:
        return self._with(changes).outcome.answer == "bad"

    def in_effect(self, changes: Choices) -> Choices:
        try:
            return _changes_between(self.good, self._moved(changes))
        except (NoSolution, InstallFailed):
            return {}

    def narrowed(self, key: Key, changes: Choices) -> Choices:
        old, new = self._before.get(key), changes[key].package
        words = _in_words(key[1], old, new)
        if old and new and len(changes) <= _MOST_NARROWED and _has_steps_between(old, new):
            try:
                mover = self._mover(self._moved(without(changes, key)))
                bisection = Bisection(mover, self.oracle, self.releases, self.histories, new)
                self._boundaries.append((bisection.run(_label(old), _label(new)), bisection))
            except BudgetSpent:
                raise
            except EnvcheckError as error:
                words += f" (not narrowed: {error.message})"
        self._described.append(words)
        return changes

    @cached_property
    def _before(self) -> dict[Key, LockedPackage]:
        return packages_by_key(self.good)

    @cached_property
    def _all_changes(self) -> Choices:
        return _changes_between(self.good, self.bad)

    def _mover(self, base: Solution) -> StackMover:
        """Return a mover that may turn to the Python of either end, or to one between."""
        ends = [self.good.python, self.bad.python]
        history = self.histories.of_package("python")
        known = [item.series for item in history.series] if history else []
        between = [name for name in known if is_before(ends[0], name) != is_before(ends[1], name)]
        pythons = {series(name): name for name in (*ends, *between) if series(name) != series(base.python)}
        return StackMover(self.session, base, () if base.is_conda else list(pythons.values()))

    def _moved(self, changes: Choices) -> Solution:
        if changes == self._all_changes:
            return self.bad
        if not changes:
            return self.good
        packages = {key: choice.package for key, choice in changes.items()}
        return self._mover(self.good).moved(packages, may_build=self._mover(self.bad).built_from_source)

    def _with(self, changes: Choices) -> Trial:
        """Try the good stack with some other packages."""
        label = f"{count(len(changes), 'change')}: {some((name for _, name in changes), 4)}"
        try:
            return self._run(label, self._moved(changes))
        except (NoSolution, InstallFailed) as error:
            return Trial(label, self.session.skip(label, error))

    def _run(self, label: str, stack: Solution) -> Trial:
        return Trial(label, self.session.run(Candidate(label, stack), self.oracle), stack)


def _changes_between(first: Solution, second: Solution) -> Choices:
    after = packages_by_key(second)
    found = {key: after.get(key) for key in changed_keys(first, second)}
    return {key: _Choice(package and package.release, package) for key, package in found.items()}


def _in_words(name: str, old: LockedPackage | None, new: LockedPackage | None) -> str:
    labels = " → ".join(_label(package) for package in (old, new) if package)
    if old is None:
        return f"{name} {labels} is added"
    if new is None:
        return f"{name} {labels} is removed"
    return f"{name} {labels}"


def _has_steps_between(old: LockedPackage, new: LockedPackage) -> bool:
    return _label(old) != _label(new) and _is_commit(old) == _is_commit(new)


def _is_commit(package: LockedPackage) -> bool:
    return bool(package.source and package.source.commit)


def _label(package: LockedPackage) -> str:
    return (package.source and package.source.commit) or package.version
