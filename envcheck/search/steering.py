"""Steer a solve around the faults of the catalogue, by the rule for known-good locks."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from envcheck.base.errors import GaveUp, InstallFailed, NoSolution
from envcheck.base.faults import Fault, Stack
from envcheck.base.names import family
from envcheck.base.values import replace
from envcheck.check.catalog.ranges import matching_range
from envcheck.check.reasons import Reason
from envcheck.check.verdict.severity import Policy
from envcheck.project.requirements import Requirement
from envcheck.search.budget import Budget
from envcheck.search.session import Session
from envcheck.solve.solution import Held, Limit, Solution, SolveRequest

MAX_SOLVES = 40

_OPPOSITE = {">=": "<", ">": "<=", "<": ">=", "<=": ">", "==": "!=", "===": "!=", "!=": "=="}


class Obstacle(Struct, frozen=True):
    """Something that a solution must not have, and the limits of which any one would remove it."""

    versions: dict[str, str]  # It stands while the solution has all of these.
    reason: Reason
    ways: tuple[Limit, ...]
    everyone: bool


class Unavoidable(Exception):
    """No solution is free of an obstacle. `kept` has the pins of the earlier lock that are in the way."""

    def __init__(self, obstacle: Obstacle, kept: Sequence[str]) -> None:
        super().__init__(obstacle.reason.package)
        self.obstacle = obstacle
        self.kept = kept
        self.platform = ""
        self.requirements: Sequence[Requirement] = ()


class KnownFaults(Struct, frozen=True):
    """What a solve must be steered around."""

    faults: Sequence[Fault]
    policy: Policy
    cpu: Collection[str] | None  # The processor's flags, where the lock is for this machine.
    pinned: dict[str, str]  # What the earlier lock has, less what is being updated.
    learned: list[Obstacle] = msgspec.field(default_factory=list)  # From proofs that failed.

    def learn(self, reason: Reason, solution: Solution) -> None:
        """Keep the releases that a failed proof is about out of later solves."""
        versions, fault = solution.versions, reason.fault
        names = [family(reason.package or ""), *(fault.needs if fault else ())]
        involved = {name: versions[name] for name in names if name in versions}
        ways = tuple(Limit(name, f"!={version}") for name, version in involved.items())
        self.learned.append(Obstacle(involved, reason, ways, everyone=fault is None or fault.reach == "everyone"))

    def present(self, stack: Stack) -> list[Fault]:
        """Return the faults that the ranges put in a stack."""
        return [fault for fault in self.faults if matching_range(fault, stack, self.cpu)]

    def reason(self, fault: Fault, stack: Stack) -> Reason:
        """Return the reason for a fault that the ranges put in a stack."""
        return self.policy.of_range(fault, stack.versions[fault.package])

    def obstacles(self, stack: Stack) -> Iterator[Obstacle]:
        """Yield what would be an error in a stack. Faults that reach everyone come first."""
        for fault in sorted(self.present(stack), key=lambda fault: fault.reach != "everyone"):
            reason = self.reason(fault, stack)
            if reason.severity == "error":
                ways = self.ways_out(fault, stack)
                versions = {way.name: stack.versions[way.name] for way in ways}
                yield Obstacle(versions, reason, ways, fault.reach == "everyone")
        for obstacle in self.learned:
            if obstacle.versions.items() <= stack.versions.items():
                yield obstacle

    def ways_out(self, fault: Fault, stack: Stack) -> tuple[Limit, ...]:
        """Return the limits of which any one takes a stack out of a fault's range."""
        matched = matching_range(fault, stack, self.cpu)
        if matched is None:
            return ()
        return tuple(Limit(name, clause) for name, specifier in matched.terms for clause in opposites(specifier))

    def wrong_results(self, stack: Stack) -> list[Fault]:
        """Return the proved faults in a stack that may give the project's code a wrong result."""
        found = []
        for fault in self.present(stack):
            reason = self.reason(fault, stack)
            is_proved = fault.confirmed or fault.own
            if fault.kind == "wrong-result" and is_proved and reason.file and reason.severity != "note":
                found.append(fault)
        return found

    def warnings(self, stack: Stack) -> set[str]:
        """Return the ids of the proved faults in a stack that the project would hear of."""
        proved = (fault for fault in self.present(stack) if fault.confirmed or fault.own)
        return {fault.id for fault in proved if self.policy.of_fault(fault)[0].severity != "note"}


@dataclass
class Steering:
    """Adds limits to one request until its solution is known-good."""

    session: Session
    request: SolveRequest
    known: KnownFaults
    _budget: Budget = field(default_factory=lambda: Budget(MAX_SOLVES))

    def run(self) -> tuple[Solution, list[Held]]:
        """Return the solution, and each package that was held back."""
        first = self.session.solve(self.request)
        limits, solution, avoided = self._around_errors((), first, first)
        limits, solution, dodged = self._around_wrong_results(limits, solution)
        solution, spared = self._around_warnings(limits, solution)
        before, after = first.versions, solution.versions
        held = [Held(name, before.get(name), after.get(name), reason) for name, reason in (*avoided, *dodged, *spared)]
        return solution, held

    def _solve(self, limits: tuple[Limit, ...]) -> Solution | None:
        if self._budget.is_used_up:
            message = f"gave up steering around known faults after {MAX_SOLVES} solves"
            raise GaveUp(message, hint="pin the packages that you care for")
        self._budget.spent += 1
        try:
            return self.session.solve(replace(self.request, limits=(*self.request.limits, *limits)))
        except (NoSolution, InstallFailed):
            return None

    def _around_errors(
        self, limits: tuple[Limit, ...], solution: Solution, first: Solution
    ) -> tuple[tuple[Limit, ...], Solution, list[tuple[str, Reason]]]:
        obstacle = next(self.known.obstacles(solution.stack), None)
        if obstacle is None:
            return limits, solution, []
        kept = [name for name in dict.fromkeys(way.name for way in obstacle.ways) if self._is_kept(name, solution)]
        for way in obstacle.ways:
            if way.name in kept or way in limits:
                continue
            moved = self._solve((*limits, way))
            if moved and (obstacle.everyone or not self._too_far(way.name, first, moved)):
                with contextlib.suppress(Unavoidable):
                    final, best, avoided = self._around_errors((*limits, way), moved, first)
                    return final, best, [(way.name, obstacle.reason), *avoided]
        raise Unavoidable(obstacle, kept)

    def _is_kept(self, name: str, solution: Solution) -> bool:
        """Return whether a package is at the release that the earlier lock pins."""
        return name in self.known.pinned and self.known.pinned[name] == solution.versions.get(name)

    def _too_far(self, name: str, first: Solution, moved: Solution) -> bool:
        """Return whether a package went back by more than one minor series."""
        start, end = (_release(solution.versions.get(name, ""))[:2] for solution in (first, moved))
        if not start or not end or end >= (start[0], max(0, start[1] - 1)):
            return False
        previous = self._solve((Limit(name, f"<{start[0]}.{start[1]}"),))  # The series before 2.0 is 1.26.
        return previous is not None and end < _release(previous.versions.get(name, ""))[:2]

    def _around_wrong_results(
        self, limits: tuple[Limit, ...], solution: Solution
    ) -> tuple[tuple[Limit, ...], Solution, list[tuple[str, Reason]]]:
        """Leave a wrong result that the code may hit, where another release has strictly fewer of those."""
        first, dodged = solution, []
        for fault in self.known.wrong_results(solution.stack):
            for way in self.known.ways_out(fault, solution.stack):
                if self._is_kept(way.name, solution) or way.name == "python" or self._budget.spent > MAX_SOLVES // 2:
                    continue
                moved = self._solve((*limits, way))
                if moved is None or any(self.known.obstacles(moved.stack)):
                    continue
                has_fewer = len(self.known.wrong_results(moved.stack)) < len(self.known.wrong_results(solution.stack))
                if has_fewer and not self._too_far(way.name, first, moved):
                    dodged.append((way.name, self.known.reason(fault, solution.stack)))
                    limits, solution = (*limits, way), moved
                    break
        return limits, solution, dodged

    def _around_warnings(
        self, limits: tuple[Limit, ...], solution: Solution
    ) -> tuple[Solution, list[tuple[str, Reason]]]:
        """Take the patch just before, where its faults are a strict subset."""
        spared = []
        known = self.known
        for name in dict.fromkeys(fault.package for fault in known.present(solution.stack)):
            stack = solution.stack
            release = _release(stack.versions.get(name, ""))
            if not release or release[2] == 0 or self._is_kept(name, solution):
                continue
            before = f"{release[0]}.{release[1]}.{release[2] - 1}"
            warnings = known.warnings(stack)
            if not known.warnings(Stack(stack.versions | {name: before}, stack.from_conda)) < warnings:
                continue
            narrower = (*limits, Limit(name, f"=={before}"))
            moved = self._solve(narrower)
            if moved and known.warnings(moved.stack) < warnings and not any(known.obstacles(moved.stack)):
                gone = warnings - known.warnings(moved.stack)
                spared += [(name, known.reason(fault, stack)) for fault in known.faults if fault.id in gone]
                limits, solution = narrower, moved
        return solution, spared


def opposites(specifier: str) -> list[str]:
    """Clauses of which any one puts a version outside the specifier. Those that lead to newer releases come first."""
    clauses = []
    for part in SpecifierSet(specifier):
        if part.operator == "~=":
            clauses += [f"<{part.version}", f"!={part.version.rsplit('.', 1)[0]}.*"]
        else:
            clauses.append(_OPPOSITE[part.operator] + part.version)
    return sorted(clauses, key=lambda clause: (clause[0] == "<", clause))


def _release(version: str) -> tuple[int, ...]:
    try:
        return (*Version(version).release, 0, 0)[:3]
    except InvalidVersion:
        return ()
