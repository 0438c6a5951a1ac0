"""Find the conditions, or the packages, that make this machine give the results of another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from envcheck.base.errors import InstallFailed, NoSolution
from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.base.variables import Variables
from envcheck.results.comparison import Difference
from envcheck.results.conditions.switches import CONDITIONS, Switch, differing, other_switches, switch_to, variables_of
from envcheck.results.records import Conditions, Look, Run
from envcheck.search.comparer import Compared, Comparer
from envcheck.search.isolating import Experiment, isolate
from envcheck.search.varying import Variation
from envcheck.solve.candidates import Candidate
from envcheck.solve.solution import Solution

PACKAGES = "packages"  # Among the conditions, it stands for all of the other side's packages.
Changes = Mapping[str, Switch]


class ConditionCause(Struct, frozen=True):
    """What gives the other side's results here. If nothing does, the conditions are only likely."""

    conditions: tuple[str, ...]
    variables: Variables = ()
    stack: Solution | None = None  # The other side's, if it is needed.
    is_likely: bool = False
    sensitive: tuple[str, ...] = ()  # Those of the likely ones that were seen to move the line.


def switches_toward(there: Conditions, here: Conditions) -> dict[str, Switch]:
    """Return a switch for each condition that another run has otherwise, as far as this machine can take it."""
    found = {name: switch_to(name, theirs, here) for name, (_, theirs) in differing(here, there).items()}
    return {name: switch for name, switch in found.items() if switch}


@dataclass
class ConditionSearch:
    """`start` can run here, and `goal` has other results. `other_stack` builds the goal's, if it has another."""

    comparer: Comparer
    start: Candidate
    goal: Run
    sought: Difference
    other_stack: Callable[[], Solution] | None = None
    _glances: dict[object, Compared | None] = field(default_factory=dict)

    def run(self) -> ConditionCause | None:
        switches = switches_toward(self.goal.record.conditions, self._here)
        found = self._isolated(switches)  # These cost no install.
        if found is None and self.other_stack:
            found = self._isolated({PACKAGES: Switch(PACKAGES, (), ()), **switches})
        return found or self._by_sensitivity(switches)

    @cached_property
    def _here(self) -> Conditions:
        return self.comparer.run(self.start, Look()).record.conditions

    @cached_property
    def _stack(self) -> Solution:
        assert self.other_stack is not None
        return self.other_stack()

    def _isolated(self, changes: Changes) -> ConditionCause | None:
        """Return the fewest changes that give the goal's results, or failing that, its value at the line."""
        for is_reached in (self._has_the_results, self._has_the_value):
            experiment = _Reaching(self._glance, is_reached)
            if changes and not experiment.turns({}) and experiment.turns(changes):
                return self._cause(changes, isolate({}, changes, experiment) or changes)
        return None

    def _cause(self, changes: Changes, fewest: Changes) -> ConditionCause:
        """Other conditions may move only last bits. Their variables are added if that gives the very same bytes."""
        exact = _Reaching(self._glance, self._has_the_bytes)
        switched = changes if exact.turns(changes) and not exact.turns(fewest) else fewest
        variables = self.start.variables + variables_of(switched.values())
        names = tuple(name for name in CONDITIONS if name in fewest)
        return ConditionCause(names, variables, self._stack if PACKAGES in fewest else None)

    def _by_sensitivity(self, switches: Mapping[str, Switch]) -> ConditionCause | None:
        """Try what this machine can take of the conditions that differ, and of those that the record does not tell."""
        there = self.goal.record.conditions
        different = differing(self._here, there)
        names = [name for name in CONDITIONS if name in different or name == "file-order" or not there]
        variation = Variation(self.comparer, self.start, names)
        variation.run()
        verdicts = [variation.verdicts[name] for name in names]
        sensitive = tuple(item.name for item in verdicts if any(map(self._is_like_the_sought, item.differences)))
        for name in sensitive:
            for switch in other_switches(name, self._here):
                if found := self._isolated({**switches, name: switch}):
                    return found
        read = self._glance(switches)
        left = differing(read.runs[1].record.conditions, there) if read else different
        likely = sensitive or tuple(name for name in reversed(left) if name not in ("hash-seed", "gpu-order"))
        return ConditionCause(likely, is_likely=True, sensitive=sensitive) if likely else None

    def _is_like_the_sought(self, difference: Difference) -> bool:
        shared = set(difference.results) & set(self.sought.results) - self._aside
        return _place(difference) == _place(self.sought) or bool(shared)

    @property
    def _aside(self) -> set[str]:
        """What a launcher such as `srun` writes to stderr on the other machine, no switch here can bring back."""
        return set() if set(self.sought.results) == {"stderr"} else {"stderr"}

    def _has_the_results(self, compared: Compared) -> bool:
        errors = [item for item in compared.comparison.errors if not item.is_random or item.results]
        return all(item.results and self._aside.issuperset(item.results) for item in errors)

    def _has_the_bytes(self, compared: Compared) -> bool:
        states = [state for state in compared.comparison.results if state.name not in self._aside]
        return all(state.measure.agreement in ("same", "clock") for state in states)

    def _has_the_value(self, compared: Compared) -> bool:
        has_ended_alike = compared.runs[0].record.exit_code == compared.runs[1].record.exit_code
        return has_ended_alike and not any(map(self._is_like_the_sought, compared.comparison.errors))

    def _glance(self, changes: Changes) -> Compared | None:
        """Compare the goal with a run under some changes. None means that their stack cannot be built."""
        key = tuple(sorted(changes.items(), key=lambda pair: pair[0]))
        if key not in self._glances:
            ordered = [switch for name in CONDITIONS if (switch := changes.get(name))]
            label = f"{self.start.label} with the other side's {some(changes, 3)}" if changes else self.start.label
            side = replace(self.start, label=label, variables=self.start.variables + variables_of(ordered))
            try:
                side = replace(side, stack=self._stack) if PACKAGES in changes else side
                self._glances[key] = self.comparer.at_a_glance(self.goal, side)
            except (NoSolution, InstallFailed):
                if PACKAGES not in changes:
                    raise
                self._glances[key] = None
        return self._glances[key]


@dataclass(frozen=True)
class _Reaching(Experiment[str, Switch]):
    glance: Callable[[Changes], Compared | None]
    is_reached: Callable[[Compared], bool]

    def turns(self, changes: Changes) -> bool:
        compared = self.glance(changes)
        return compared is not None and self.is_reached(compared)


def _place(difference: Difference) -> tuple[str | None, int | None]:
    return difference.gap.file, difference.gap.line
