"""`envcheck compare --find-cause`: find the condition, or the package and its release, that makes a difference."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from envcheck.base.errors import EnvcheckError
from envcheck.base.platforms import series
from envcheck.base.values import replace
from envcheck.base.variables import with_variables
from envcheck.check.catalog.history import ShippedHistories
from envcheck.commands.compare.report import Culprit, ProgramCompared
from envcheck.commands.context import Context
from envcheck.commands.sessions import session_near
from envcheck.project.locks import LockedPackage
from envcheck.project.target.installed import Inventory
from envcheck.results.comparison import Difference
from envcheck.results.conditions.switches import variables_of
from envcheck.results.records import Look, Record, Run
from envcheck.search.cause import CauseSearch
from envcheck.search.comparer import Compared, Comparer, without
from envcheck.search.condition_cause import ConditionCause, ConditionSearch, switches_toward
from envcheck.search.moving import PYTHON, Key, StackMover, packages_by_key
from envcheck.search.oracles.results import RecordingOracle, SameResultsOracle
from envcheck.solve.candidates import Candidate, Installed, Tree
from envcheck.solve.sandbox import Sandbox
from envcheck.solve.snapshot import stack_of_environment
from envcheck.solve.solution import Solution


def find_culprit(
    programs: Sequence[ProgramCompared], comparers: Sequence[Comparer], sandbox: Sandbox, context: Context
) -> Culprit | None:
    """Return the cause of the first difference that is not random.

    Raises `EnvcheckError` if no package and no condition accounts for it.
    """
    for program, comparer in zip(programs, comparers, strict=True):
        if sought := _first_error(program.compared):
            finder = _CauseFinder(comparer.under(program.compared.variables), sandbox, context)
            return finder.find(program.compared, sought)
    return None


def _first_error(compared: Compared) -> Difference | None:
    return next((error for error in compared.comparison.errors if not error.is_random), None)


class _CauseFinder(Struct, frozen=True):
    comparer: Comparer
    sandbox: Sandbox
    context: Context

    def find(self, compared: Compared, sought: Difference) -> Culprit:
        a, b = (replace(side, hash_seed=0) if isinstance(side, Candidate) else side for side in compared.sides)
        if isinstance(a, Candidate) and isinstance(b, Candidate):
            return self._between_environments(compared, b, sought)
        if isinstance(a, Candidate):
            return self._toward_a_record(a, compared.runs[1], sought, "B")
        start = b if isinstance(b, Candidate) else self._like(b)
        return self._toward_a_record(start, a, sought, "A")

    def _between_environments(self, compared: Compared, b: Candidate, sought: Difference) -> Culprit:
        """Both have run on this machine, so the packages come first."""
        try:
            return self._among_packages(compared, sought)
        except EnvcheckError:
            goal = self.comparer.run(compared.sides[0], Look())
            cause = ConditionSearch(self.comparer, b, goal, sought).run()
            if cause is None or cause.is_likely:
                raise
        return self._with_conditions(Culprit(), cause, "A")

    def _toward_a_record(self, start: Candidate, goal: Run, sought: Difference, name: str) -> Culprit:
        changes = _package_changes(self.comparer.run(start, Look()).record, goal.record)
        other_stack = partial(self._moved, start, changes) if changes else None
        cause = ConditionSearch(self.comparer, start, goal, sought, other_stack).run()
        if cause is None:
            raise EnvcheckError("neither the record's packages nor its conditions give its results here")
        if cause.stack is None:
            return self._with_conditions(Culprit(), cause, name)
        start = replace(start, variables=())
        sides = [replace(start, label=f"the packages of {name}", stack=cause.stack), start]
        finder = replace(self, comparer=self.comparer.under(cause.variables))
        compared = finder.comparer.compare(*(sides if name == "A" else reversed(sides)))
        return self._with_conditions(finder._among_packages(compared, _first_error(compared) or sought), cause, name)

    def _like(self, run: Run) -> Candidate:
        """Return the nearest that this machine comes to a record: its packages, and its conditions."""
        side = Candidate("this machine", Installed(self.context.inventory().target.python))
        here = self._inventory(side)
        installed = Record((), 0, here.target.version, dict(here.stack.versions), "")
        if changes := _package_changes(installed, run.record):
            side = replace(side, stack=self._moved(side, changes))
        hidden = without(side, self.comparer.kept_results(side).files)
        assert isinstance(hidden, Candidate)
        conditions = self.comparer.run(hidden, Look()).record.conditions
        return replace(hidden, variables=variables_of(switches_toward(run.record.conditions, conditions).values()))

    def _moved(self, side: Candidate, changes: dict[Key, LockedPackage]) -> Solution:
        """Return a side's stack with other releases. A record does not tell builds, so they are taken from PyPI."""
        stack = stack_of_environment(self._inventory(side), from_pypi=True)
        session, _ = session_near([stack], self.comparer.session, self.sandbox, self.context.cache)
        return StackMover(session, stack).moved(changes)

    def _with_conditions(self, culprit: Culprit, cause: ConditionCause, name: str) -> Culprit:
        whole = with_variables(self.context.variables, cause.variables)
        return replace(
            culprit,
            condition=next(iter(cause.conditions), None),
            conditions=cause.conditions,
            variables={variable: whole[variable] for variable, _ in cause.variables},
            gives=name,
            likely=cause.is_likely,
            sensitive=cause.sensitive,
        )

    def _among_packages(self, compared: Compared, sought: Difference) -> Culprit:
        session = self.comparer.session
        sides = [side for side in compared.sides if isinstance(side, Candidate)]
        installed = [side for side in sides if isinstance(side.stack, Installed)]
        pythons = session.supply.pythons.preferring(*(self._inventory(side).target for side in installed))
        good, bad = self._stacks(sides)
        recording = self.comparer.recording(compared.look)
        assert isinstance(recording, RecordingOracle)
        oracle = SameResultsOracle(recording, compared.runs[0], compared.control, self.comparer.tolerance, sought)
        supply = replace(session.supply, pythons=pythons)
        session = replace(session, supply=supply, tree=Tree(without=compared.computed_again))
        session, releases = session_near([good, bad], session, self.sandbox, self.context.cache)
        causes = CauseSearch(session, oracle, releases, ShippedHistories(), good, bad, ("side A", "side B")).run()

        changes = tuple(causes.changes)
        if not causes.narrowed:
            key = causes.keys[0]
            before, after = (packages_by_key(side).get(key) for side in (good, bad))
            versions = [item.version if item else None for item in (before, after)]
            return Culprit(
                key[1], versions[0], versions[1], versions[0] and f"{key[1]}=={versions[0]}", changes=changes
            )
        boundary = causes.narrowed[0][0]
        pin = boundary.constraint if not boundary.repository else None
        return Culprit(boundary.name, boundary.good.label, boundary.bad.label, pin, boundary.hidden, changes)

    def _inventory(self, side: Candidate) -> Inventory:
        session = self.comparer.session
        return session.sandbox.prepare(side, session.supply).working()

    def _stacks(self, sides: Sequence[Candidate]) -> list[Solution]:
        """Return the sides as stacks that can be built anew. Beside a venv, conda's packages are taken from PyPI."""
        stacks = [
            side.stack if isinstance(side.stack, Solution) else stack_of_environment(self._inventory(side))
            for side in sides
        ]
        if stacks[0].is_conda == stacks[1].is_conda:
            return stacks
        return [stack_of_environment(self._inventory(side), from_pypi=True) for side in sides]


def _package_changes(here: Record, there: Record) -> dict[Key, LockedPackage]:
    """Return the releases that another run has loaded, and that this one has not. Old records do not tell which."""
    names = there.imported or here.imported or tuple(here.packages)
    other = [name for name in names if there.packages.get(name) not in (None, here.packages.get(name))]
    changes = {("pip", name): LockedPackage(name, there.packages[name], "pip") for name in other}
    if series(here.python) != series(there.python):
        changes[PYTHON] = LockedPackage("python", series(there.python), "pip")
    return changes
