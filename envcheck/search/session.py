"""Solve and run candidates for a strategy. Nothing is done twice, and the budget holds."""

import textwrap
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct, field

from envcheck.base.errors import EnvcheckError, GaveUp, InstallFailed, NoSolution, OutOfTime, OutOfTrials
from envcheck.base.progress import SILENT, Progress
from envcheck.base.text import count
from envcheck.base.values import replace
from envcheck.base.variables import Variables
from envcheck.search.budget import Budget
from envcheck.search.trials import Evidence, Outcome, Trial
from envcheck.solve.candidates import Candidate, Tree
from envcheck.solve.solution import Solution, SolveRequest
from envcheck.solve.supply import Supply

if TYPE_CHECKING:
    from envcheck.solve.sandbox import Environment


class Solver(Protocol):
    """Finds stacks. `solve/resolver.py` has the real one."""

    def solve_request(self, request: SolveRequest) -> Solution: ...


class Builder(Protocol):
    """Makes a candidate ready to run. `solve/sandbox.py` has the real one."""

    def prepare(self, candidate: Candidate, supply: Supply, seconds: float | None = None) -> "Environment": ...


class Oracle(Protocol[Evidence]):
    """Says whether a candidate is good or bad. Its answers are remembered under the oracle itself."""

    def judge(self, environment: "Environment") -> Outcome[Evidence]: ...


class BudgetSpent(OutOfTrials):
    """A search has used all its trials or all its time."""


class Session(Struct, frozen=True):
    """All that a search needs of the world. One that `replace` makes of another shares its trials and its budget."""

    sandbox: Builder
    solver: Solver | None = None
    supply: Supply = field(default_factory=Supply)
    budget: Budget = field(default_factory=Budget)
    progress: Progress = SILENT
    tree: Tree = field(default_factory=Tree)  # For the candidates that do not ask for another.
    variables: Variables = ()  # For every candidate.
    history: list[Trial] = field(default_factory=list)  # In the order in which they were tried.
    _solved: dict[tuple[Solver, SolveRequest], Solution | EnvcheckError] = {}
    _outcomes: dict[object, Outcome[Any]] = {}
    _paid_for: dict[object, EnvcheckError | None] = {}  # With why each does not install.

    def solve(self, request: SolveRequest) -> Solution:
        """Return the solution, or raise the error that says why there is none."""
        assert self.solver is not None
        key = (self.solver, request)
        if key not in self._solved:
            try:
                self._solved[key] = self.solver.solve_request(request)
            except (NoSolution, InstallFailed, GaveUp) as error:
                self._solved[key] = error
        answer = self._solved[key]
        if isinstance(answer, EnvcheckError):
            raise answer
        return answer

    def solution(self, request: SolveRequest) -> Solution | None:
        """Return the solution, or None if the solver finds none."""
        try:
            return self.solve(request)
        except (NoSolution, InstallFailed, GaveUp):
            return None

    def run(self, candidate: Candidate, oracle: Oracle[Evidence]) -> Outcome[Evidence]:
        """Return an oracle's answer for a candidate. Each candidate costs one trial, however many oracles judge it."""
        if candidate.tree == Tree():
            candidate = replace(candidate, tree=self.tree)
        candidate = replace(candidate, variables=self.variables + candidate.variables)
        key = (candidate.identity, oracle)
        if key not in self._outcomes:
            self._pay_for(candidate)
            with self.progress.step(f"Trying {candidate.label} ({self.budget.describe()})"):
                self._outcomes[key] = self._judged(candidate, oracle)
            self.history.append(Trial(candidate.label, self._outcomes[key]))
        return self._outcomes[key]

    def skip(self, label: str, error: EnvcheckError) -> Outcome[Any]:
        """Note a candidate for which there is no stack."""
        outcome = _not_run(error)
        if not any(trial.label == label and trial.outcome.obstacle for trial in self.history):
            self.history.append(Trial(label, outcome))
        return outcome

    def _pay_for(self, candidate: Candidate) -> None:
        if candidate.identity in self._paid_for:
            return
        if self.budget.is_used_up:
            raise self._gave_up()
        self.budget.spent += 1
        self._paid_for[candidate.identity] = None

    def _gave_up(self) -> BudgetSpent:
        return BudgetSpent(f"gave up after {count(self.budget.spent, 'trial')}")

    def _judged(self, candidate: Candidate, oracle: Oracle[Evidence]) -> Outcome[Evidence]:
        if obstacle := self._paid_for[candidate.identity]:
            return _not_run(obstacle)
        try:
            environment = self.sandbox.prepare(candidate, self.supply, self.budget.seconds_left or None)
        except OutOfTime:
            raise self._gave_up() from None
        except (NoSolution, InstallFailed) as error:
            self._paid_for[candidate.identity] = error
            return _not_run(error)
        return oracle.judge(environment)


def _not_run(error: EnvcheckError) -> Outcome[Any]:
    reason = " ".join((error.detail or error.message).split())[:300]
    log = textwrap.dedent(error.output or error.detail or "")
    return Outcome("skip", f"it cannot be installed: {reason}", log=log, obstacle=error)
