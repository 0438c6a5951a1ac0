"""Steer a solve around the faults of the catalogue, by the rule for known-good locks."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from envcheck.catalog.ranges import matching_range
from envcheck.locking.solution import Held, Limit, Solution
from envcheck.model.errors import GaveUp, InstallFailed, NoSolution
from envcheck.model.faults import Fault, Stack
from envcheck.model.reasons import Reason
from envcheck.model.requirements import Requirement
from envcheck.verdict.severity import Policy

MAX_SOLVES = 40

_OPPOSITE = {">=": "<", ">": "<=", "<": ">=", "<=": ">", "==": "!=", "===": "!=", "!=": "=="}


@dataclass(frozen=True)
class Obstacle:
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


@dataclass
class Steering:
    """Finds a known-good solution for one platform."""

    solve_with: Callable[[Sequence[Limit]], Solution]
    faults: Sequence[Fault]
    policy: Policy
    cpu: Collection[str] | None
    pinned: dict[str, str]  # What the earlier lock has, less what is being updated.
    learned: list[Obstacle] = field(default_factory=list)  # From proofs.
    _solved: dict[tuple[Limit, ...], Solution | None] = field(default_factory=dict)

    def run(self) -> tuple[Solution, list[Held]]:
        """Return the solution, and each package that was held back."""
        if () not in self._solved:
            self._solved[()] = self.solve_with(())
        first = self._solved[()]
        assert first is not None
        limits, solution, avoided = self._around_errors((), first, first)
        limits, solution, dodged = self._around_wrong_results(limits, solution)
        solution, spared = self._around_warnings(limits, solution)
        before, after = first.stack.versions, solution.stack.versions
        return solution, [
            Held(name, before.get(name), after.get(name), reason) for name, reason in (*avoided, *dodged, *spared)
        ]

    def present(self, stack: Stack) -> list[Fault]:
        """Return the faults that the ranges put in a stack."""
        return [fault for fault in self.faults if matching_range(fault, stack, self.cpu)]

    def reason(self, fault: Fault, stack: Stack) -> Reason:
        """Return the reason for a fault that the ranges put in a stack."""
        return self.policy.of_range(fault, stack.versions[fault.package])

    def _solve(self, limits: tuple[Limit, ...]) -> Solution | None:
        if limits not in self._solved:
            if len(self._solved) >= MAX_SOLVES:
                raise GaveUp(
                    f"gave up steering around known faults after {MAX_SOLVES} solves",
                    hint="pin the packages that you care for",
                )
            self._solved[limits] = None
            with contextlib.suppress(NoSolution, InstallFailed):
                self._solved[limits] = self.solve_with(limits)
        return self._solved.get(limits)

    def _obstacles(self, stack: Stack) -> Iterator[Obstacle]:
        present = self.present(stack)
        for fault in sorted(present, key=lambda fault: fault.reach != "everyone"):
            reason = self.reason(fault, stack)
            matched = matching_range(fault, stack, self.cpu)
            if matched and reason.severity == "error":
                ways = tuple(
                    Limit(name, clause) for name, specifier in matched.terms for clause in opposites(specifier)
                )
                yield Obstacle(
                    {name: stack.versions[name] for name, _ in matched.terms}, reason, ways, fault.reach == "everyone"
                )
        yield from (
            item
            for item in self.learned
            if all(stack.versions.get(name) == version for name, version in item.versions.items())
        )

    def _around_errors(
        self, limits: tuple[Limit, ...], solution: Solution, first: Solution
    ) -> tuple[tuple[Limit, ...], Solution, list[tuple[str, Reason]]]:
        obstacle = next(self._obstacles(solution.stack), None)
        if obstacle is None:
            return limits, solution, []
        kept = [name for name in dict.fromkeys(way.name for way in obstacle.ways) if self._is_kept(name, solution)]
        for way in obstacle.ways:
            moved = None if way.name in kept or way in limits else self._solve((*limits, way))
            if moved and (obstacle.everyone or not self._too_far(way.name, first, moved)):
                with contextlib.suppress(Unavoidable):
                    final, best, avoided = self._around_errors((*limits, way), moved, first)
                    return final, best, [(way.name, obstacle.reason), *avoided]
        raise Unavoidable(obstacle, kept)

    def _is_kept(self, name: str, solution: Solution) -> bool:
        return name in self.pinned and self.pinned[name] == solution.stack.versions.get(name)

    def _too_far(self, name: str, first: Solution, moved: Solution) -> bool:
        """Return whether a package went back by more than one minor series."""
        start, end = (_release(solution.stack.versions.get(name, ""))[:2] for solution in (first, moved))
        if not start or not end or end >= (start[0], max(0, start[1] - 1)):
            return False
        previous = self._solve((Limit(name, f"<{start[0]}.{start[1]}"),))  # The series before 2.0 is 1.26.
        return previous is not None and end < _release(previous.stack.versions.get(name, ""))[:2]

    def _around_wrong_results(
        self, limits: tuple[Limit, ...], solution: Solution
    ) -> tuple[tuple[Limit, ...], Solution, list[tuple[str, Reason]]]:
        """Leave a wrong result that the code may hit, where another release has strictly fewer of those."""
        first, dodged = solution, []
        for fault in self._may_hit(solution.stack):
            matched = matching_range(fault, solution.stack, self.cpu)
            for way in (
                Limit(name, clause)
                for name, specifier in (matched.terms if matched else ())
                for clause in opposites(specifier)
            ):
                if self._is_kept(way.name, solution) or way.name == "python" or len(self._solved) > MAX_SOLVES // 2:
                    continue
                moved = self._solve((*limits, way))
                is_better = moved and len(self._may_hit(moved.stack)) < len(self._may_hit(solution.stack))
                if (
                    moved
                    and is_better
                    and not any(self._obstacles(moved.stack))
                    and not self._too_far(way.name, first, moved)
                ):
                    dodged.append((way.name, self.reason(fault, solution.stack)))
                    limits, solution = (*limits, way), moved
                    break
        return limits, solution, dodged

    def _may_hit(self, stack: Stack) -> list[Fault]:
        proved = (
            fault for fault in self.present(stack) if fault.kind == "wrong-result" and (fault.confirmed or fault.own)
        )
        return [fault for fault in proved if (reason := self.reason(fault, stack)).file and reason.severity != "note"]

    def _around_warnings(
        self, limits: tuple[Limit, ...], solution: Solution
    ) -> tuple[Solution, list[tuple[str, Reason]]]:
        """Take the patch just before, where its faults are a strict subset."""
        spared = []
        for name in dict.fromkeys(fault.package for fault in self.present(solution.stack)):
            stack = solution.stack
            release = _release(stack.versions.get(name, ""))
            if not release or release[2] == 0 or self._is_kept(name, solution):
                continue
            before = f"{release[0]}.{release[1]}.{release[2] - 1}"
            if not self._warnings(Stack(stack.versions | {name: before}, stack.from_conda)) < self._warnings(stack):
                continue
            moved = self._solve((*limits, Limit(name, f"=={before}")))
            if moved and self._warnings(moved.stack) < self._warnings(stack) and not any(self._obstacles(moved.stack)):
                gone = self._warnings(stack) - self._warnings(moved.stack)
                spared += [(name, self.reason(fault, stack)) for fault in self.faults if fault.id in gone]
                limits, solution = (*limits, Limit(name, f"=={before}")), moved
        return solution, spared

    def _warnings(self, stack: Stack) -> set[str]:
        return {
            fault.id
            for fault in self.present(stack)
            if (fault.confirmed or fault.own) and self.policy.of_fault(fault)[0].severity != "note"
        }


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
