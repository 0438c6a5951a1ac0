"""Search for the newest stack that gives a reference's results.

A candidate is the newest stack within some caps, so every candidate could exist, and all else in it is as new as it can
be. The search finds the fewest packages that need a cap, and then raises each cap to the last good release.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from envcheck.base.bisection import Answer, find_boundary
from envcheck.base.errors import GaveUp, InstallFailed, NoSolution
from envcheck.base.names import family, pypi_name
from envcheck.base.platforms import series
from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.base.versions import is_newer
from envcheck.check.reasons import Reason, Why
from envcheck.commands.upgrade.findings import Hold, Judgement
from envcheck.commands.upgrade.porting.porter import Porter
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement
from envcheck.search.isolating import Experiment, isolate, without
from envcheck.search.moving import PYTHON, Key, StackMover, line_for, packages_by_key
from envcheck.search.releases import Releases
from envcheck.search.session import Session
from envcheck.search.steering import KnownFaults, Steering, Unavoidable
from envcheck.search.trials import Failure
from envcheck.solve.candidates import Candidate, Tree
from envcheck.solve.solution import Held, Solution, SolveRequest

Caps = Mapping[Key, str]  # The newest version that each package may have.


def name_of(key: Key) -> str:
    """Return a package's name as the catalogue and tracebacks have it."""
    if key[0] == "conda":
        return family(pypi_name(key[1]) or key[1])
    return family(key[1])


@dataclass
class NewestStacks:
    """Solves for the newest stack within some caps. Nothing in it is older than in the reference."""

    session: Session
    reference: Solution
    wanted: tuple[Requirement, ...]  # Without their exact pins.
    known: KnownFaults
    fixed: Collection[Key] = ()  # These stay as they are.
    pythons: Sequence[str] = ()  # For a stack of PyPI packages: the series that it may have, the oldest first.
    steered: dict[object, list[Held]] = field(default_factory=dict)  # What known faults keep out of each stack.

    @cached_property
    def before(self) -> dict[Key, LockedPackage]:
        return packages_by_key(self.reference)

    def within(self, caps: Caps) -> Solution:
        """Return the stack, or raise the solver's error."""
        caps = {**{key: self.before[key].version for key in self.fixed}, **caps}
        errors = []
        for request in self._requests(caps):
            try:
                return self._steered(request)
            except (NoSolution, InstallFailed) as error:
                errors.append(error)
        raise errors[-1]

    def _steered(self, request: SolveRequest) -> Solution:
        try:
            solution, held = Steering(self.session, request, self.known).run()
        except (Unavoidable, GaveUp):  # The reference is within the bounds too, so it has the same fault.
            return self.session.solve(request)
        self.steered[solution.identity] = held
        return solution

    def _requests(self, caps: Caps) -> list[SolveRequest]:
        lines = []
        for key, package in self.before.items():
            if key == PYTHON or package.source:
                continue
            if key in caps:
                lines.append(line_for(replace(package, version=caps[key]), "<="))
            if package.manager == "pip" or pypi_name(package.name) or package.name == "python":
                lines.append(line_for(package, ">="))
        requirements = (*self.wanted, *(replace(line, constraint=True) for line in lines))
        keep = tuple(item for key, item in self.before.items() if key != PYTHON and (item.source or key in self.fixed))
        request = SolveRequest(requirements, keep=keep, wheels_only=self._with_wheels)
        if self.reference.is_conda:
            return [request]
        newest = caps.get(PYTHON, self.pythons[-1])
        return [replace(request, python=name) for name in self.pythons[::-1] if not is_newer(name, newest, "pip")]

    @cached_property
    def _with_wheels(self) -> tuple[str, ...]:
        """What has a wheel today keeps to wheels: building a scientific package takes long, and mostly fails."""
        pip = [item for item in self.reference.packages if item.manager == "pip" and not item.source]
        built = {item.key for item in pip if item.files and not item.files[0].file_name.endswith(".whl")}
        if not all(item.files for item in pip):
            built |= StackMover(self.session, self.reference).built_from_source
        return tuple(sorted({item.key for item in pip} - built))


@dataclass
class UpgradeSearch(Experiment[Key, str]):
    """The changes that it tries are caps. With a porter, code that fails on a release is edited before that is held."""

    stacks: NewestStacks
    releases: Releases
    judge: Callable[[Candidate], Judgement]
    porter: Porter | None = None
    imported: Collection[str] = ()  # What the reference has loaded.
    holds: dict[Key, Hold] = field(default_factory=dict)
    best: Judgement | None = None  # The good candidate that has moved furthest.
    _tree: Tree = field(default_factory=Tree)
    _blamed: dict[str, str] = field(default_factory=dict)  # The release that the latest traceback blames, by package.

    def run(self) -> Judgement | None:
        """Return the newest candidate with the same results. None means that no package can move."""
        if self.turns({}) or self._has_ported(self._try({})):
            return self._try({})
        newest = self.in_effect({})
        keys = sorted(self.stacks.before, key=lambda key: name_of(key) not in (*self.imported, "python"))
        caps = isolate(newest, {key: self.stacks.before[key].version for key in keys if key in newest}, self)
        if caps is None:
            return self.best
        # An old release may have failed only beside another old one, and an edit may have moved the lines.
        for key, hold in list(self.holds.items()):
            if hold.bad.failures[0].is_crash or hold.bad.candidate.tree != self._tree:
                raised = {**caps, key: hold.first_bad}
                self.holds[key] = replace(hold, bad=self._try(raised))
                if self.turns(raised):
                    caps = self.narrowed(key, raised)
        return self._try(caps)

    def turns(self, changes: Caps) -> bool:
        return self._try(changes).is_same

    def suspects(self, changes: Caps) -> list[Key]:
        names = self._try(changes).suspects
        return [key for key in self.stacks.before if name_of(key) in names]

    def in_effect(self, changes: Caps) -> Caps:
        try:
            return {key: item.version for key, item in packages_by_key(self.stacks.within(changes)).items()}
        except (NoSolution, InstallFailed):
            return {}

    def narrowed(self, key: Key, changes: Caps) -> Caps:
        """Hold a package at its last good release. Where the code can be ported, go on beyond that."""
        self.holds.pop(key, None)
        others, cap = without(changes, key), changes[key]
        while boundary := self._boundary(key, cap, others):
            cap, bad = boundary
            assert isinstance(bad.candidate.stack, Solution)
            first_bad = packages_by_key(bad.candidate.stack)[key].version
            if not self._has_ported(bad):
                self.holds[key] = Hold(key[1], cap, first_bad, bad)
                return others | {key: cap}
            cap = first_bad
        return others

    def moved_in(self, stack: Solution) -> list[Key]:
        """Return the packages that have another version than in the reference."""
        before = self.stacks.before
        return [key for key, item in packages_by_key(stack).items() if before.get(key, item).version != item.version]

    def _has_ported(self, bad: Judgement) -> bool:
        """Return whether edits give the results on a candidate that has failed. They are kept from then on."""
        tree = self.porter.port(bad) if self.porter else None
        self._tree = tree or self._tree
        return tree is not None

    def _try(self, caps: Caps) -> Judgement:
        label = "the newest stack"
        if caps:
            label += " with " + some((f"{name} {version}" for (_, name), version in list(caps.items())[::-1]), 3)
        try:
            stack = self.stacks.within(caps)
        except (NoSolution, InstallFailed) as error:
            failure = Failure(Reason(Why.NOT_BUILT, subject="there is no such stack", found=error.message))
            return Judgement(Candidate(label, self.stacks.reference), (failure,))
        found = self.judge(Candidate(label, stack, self._tree))
        self._blamed |= found.boundaries
        if found.is_same and (self.best is None or self._reach(found) >= self._reach(self.best)):
            self.best = found
        return found

    def _reach(self, found: Judgement) -> int:
        assert isinstance(found.candidate.stack, Solution)
        return len(self.moved_in(found.candidate.stack))

    def _boundary(self, key: Key, cap: str, others: dict[Key, str]) -> tuple[str, Judgement] | None:
        """Raise a cap as far as the results stay. Return it and the trial of the next release, if that is bad."""
        top = self.in_effect(others).get(key, cap)
        versions = self._releases(key, cap, top)

        def ask(version: str) -> Answer:
            return "good" if self.turns(others | {key: version}) else "bad"

        if len(versions) == 1 or (self._tree.edits and ask(top) == "good"):
            return None
        if blamed := self._blamed.get(name_of(key)):
            versions = _narrowed_by_guess(versions, blamed, key[0], ask)
        # Most changes come with the first release of a series.
        firsts = [now for before, now in pairwise(versions[:-1]) if series(before) != series(now)]
        good, bad, _ = find_boundary([versions[0], *firsts, versions[-1]], "good", ask)
        versions = versions[versions.index(good) : versions.index(bad) + 1]
        if bad in firsts:
            versions = _narrowed_by_guess(versions, bad, key[0], ask)
        good, bad, _ = find_boundary(versions, "good", ask)
        if ask(bad) == "good":
            return None
        return self.in_effect(others | {key: good}).get(key, good), self._try(others | {key: bad})

    def _releases(self, key: Key, low: str, high: str) -> list[str]:
        if low == high:
            return [low]
        listed = self.releases.versions(self.stacks.before[key]) if key != PYTHON else self.stacks.pythons
        return [low, *(item for item in listed if is_newer(item, low, key[0]) and is_newer(high, item, key[0])), high]


def _narrowed_by_guess(versions: list[str], guess: str, manager: str, ask: Callable[[str], Answer]) -> list[str]:
    """Ask about the two releases around a guess at the boundary, and return the range that is left."""
    earlier = [version for version in versions if is_newer(guess, version, manager)]
    if not 0 < len(earlier) < len(versions):
        return versions
    if ask(earlier[-1]) == "bad":
        return earlier
    later = versions[len(earlier) :]
    if len(later) == 1 or ask(later[0]) == "bad":
        return [earlier[-1], later[0]]
    return later
