"""Say whether a number that differs on the way may do so by luck alone: by chance, or by the order of some calls.

One control run does not settle that. A coin that a test throws falls as the control's does every other time.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Sequence
from functools import cached_property

from msgspec import Struct

from envcheck.results.comparing.pairing import Pairing
from envcheck.results.comparison import Difference
from envcheck.results.records import Leaf, Step

_TEST = slice(8)  # The start of a step's `given` stands for its test.
# Where chance makes one of three runs the odd one out, that is the second side one time in three.
# Five times of five, that is less than one time in 200.
_ENOUGH_SIGHTINGS = 5
_MOST_COUNTED = 100  # Among more whole numbers than so many, two draws seldom agree.


class Moved(Struct, frozen=True):
    """A number that differs by much, at one step."""

    index: int  # Of the step in the first run.
    amount: float | None  # A NaN and another shape have none.
    causes: frozenset[Difference]
    begun: Difference | None  # The cause that begins at this very statement.
    is_reached_by_chance: bool


class Luck:
    """What is known of luck as a comparison walks through the steps."""

    def __init__(self, sides: Pairing, control: Pairing | None) -> None:
        self._sides, self._control = sides, control
        self._steps = sides.first.steps
        self._is_a_suite = sides.first.has_passed_a_test
        self._drawing: set[str] = set()  # The tests that have drawn from a generator that is not seeded.
        self._first_in_test: dict[str, Difference] = {}
        self._sightings: dict[Difference, dict[int, tuple[str, float | None]]] = defaultdict(dict)  # By step.
        self.needs_a_control = False

    def note_draw(self, step: Step) -> None:
        """Note that a step has drawn from a generator that is not seeded."""
        self._drawing.add(_its_test(step))

    def cannot_explain(self, moved: Moved) -> Collection[Difference]:
        """Return those causes of a moved number that luck cannot explain."""
        step = self._steps[moved.index]
        if not self._is_a_suite:
            return () if step.is_aside else moved.causes
        test = _its_test(step)
        is_in_any_order = step.is_aside and not step.is_called_back
        is_uneven = (test, step.statement) in self._counted_unevenly
        if is_in_any_order or (is_uneven and self._may_be_of_another_call(moved)):
            return ()
        has_chance = moved.is_reached_by_chance or test in self._drawing or test in self._with_unknown_chance
        if not (has_chance or step.is_aside or is_uneven):
            return moved.causes
        if self._control is None:
            self.needs_a_control = True
            return ()
        if not has_chance and step.is_aside:
            return moved.causes if moved.index in self._in_step else ()
        if not has_chance:
            return moved.causes if self._control.steps[moved.index] else ()
        if moved.begun and self._stands_out_from_chance(moved, moved.begun, self._control):
            return [moved.begun]
        return ()

    def _may_be_of_another_call(self, moved: Moved) -> bool:
        """Return whether a step may have been paired with another call of its function, as after a cached one."""
        step, other = self._steps[moved.index], self._sides.steps[moved.index]
        if step.enters or other is None or moved.causes != {moved.begun}:
            return True
        return (step.statement, tuple(_leaves(other, "numbers"))) in self._numbers_of_the_first

    @cached_property
    def _numbers_of_the_first(self) -> set[tuple[int, tuple[Leaf, ...]]]:
        return {(step.statement, tuple(_leaves(step, "numbers"))) for step in self._steps}

    def _stands_out_from_chance(self, moved: Moved, begun: Difference, control: Pairing) -> bool:
        step = self._steps[moved.index]
        test = _its_test(step)
        is_first = self._first_in_test.setdefault(test, begun) is begun
        if not is_first or self._moved_by_control[step.statement] or control.steps[moved.index] is None:
            return False
        # What a draw decides is mostly a count or an index. However often a test has that one, it is one sighting.
        is_like_a_count = moved.amount is None or (moved.amount.is_integer() and moved.amount < _MOST_COUNTED)
        if not step.is_aside:
            self._sightings[begun].setdefault(moved.index, (test, None if is_like_a_count else moved.amount))
        if len(set(self._sightings[begun].values())) >= _ENOUGH_SIGHTINGS:
            return True
        if moved.is_reached_by_chance or test in self._with_unknown_chance:
            return False
        return moved.index in self._in_step and not is_like_a_count  # A draw can get here unseen, as by a closure.

    @cached_property
    def _moved_by_control(self) -> dict[int, set[str]]:
        """For each statement, the tests in which the control run has other numbers."""
        moved = defaultdict(set)
        for step, again in self._with_the_controls:
            if again and _leaves(step, "numbers") != _leaves(again, "numbers"):
                moved[step.statement].add(_its_test(step))
        return moved

    @cached_property
    def _with_unknown_chance(self) -> set[str]:
        """The tests whose numbers the control run moves, though they use no clock and no known generator."""
        explained = {
            _its_test(step)
            for step, again in self._with_the_controls
            if step.is_timed or (again and _leaves(step, "generator") != _leaves(again, "generator"))
        }
        return set().union(*self._moved_by_control.values()) - explained - {""}

    @cached_property
    def _counted_unevenly(self) -> set[tuple[str, int]]:
        """Each test and statement that has more runs on one side, since workers share out the tests.

        What a worker has in its caches, and how much it may still record, depend on the tests that it has had before.
        """
        sides = self._sides
        if len(sides.first.processes) < 2:
            return set()
        ours = Counter((_its_test(step), step.statement) for step in sides.first.steps)
        theirs = Counter((_its_test(step), step.statement) for step in sides.second.steps)
        return {
            (test, index)
            for (test, index), count in ours.items()
            if test and count != theirs[test, sides.statements.get(index, -1)]
        }

    @cached_property
    def _in_step(self) -> set[int]:
        """The steps up to which all three runs have gone the same way in their test."""
        assert self._control is not None
        return _until_they_part(self._sides) & _until_they_part(self._control)

    @cached_property
    def _with_the_controls(self) -> Sequence[tuple[Step, Step | None]]:
        return list(zip(self._steps, self._control.steps, strict=True)) if self._control else []


def _until_they_part(pairing: Pairing) -> set[int]:
    """Return the steps of each test that two runs take in the same order, from the start of that test."""
    waiting: dict[str, deque[Step]] = defaultdict(deque)
    for step in pairing.second.steps:
        waiting[_its_test(step)].append(step)
    found = set()
    for index, step in enumerate(pairing.first.steps):
        queue = waiting[_its_test(step)]
        if queue and queue.popleft() is pairing.steps[index]:
            found.add(index)
        else:
            queue.clear()
    return found


def _its_test(step: Step) -> str:
    return step.given[_TEST]


def _leaves(step: Step, kind: str) -> list[Leaf]:
    return [leaf for _, leaf in step.values if leaf.kind == kind and not leaf.is_inner]
