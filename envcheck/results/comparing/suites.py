"""Find the parts of a test suite whose values differ between two runs of one side, or may do so."""

from collections import Counter
from collections.abc import Sequence

from envcheck.results.comparing.pairing import Pairing
from envcheck.results.records import Leaf, Step

_TEST = slice(8)  # The start of a step's `given` stands for its test.


def left_to_chance(steps: Sequence[Step], repeated: Sequence[Step | None]) -> set[str]:
    """Return the tests whose numbers a control run has moved, though they use no clock and no known generator.

    Hypothesis draws in that way. All of such a test is chance, since a number may agree with the control's by luck.
    """
    moved, explained = set(), set()
    for step, again in zip(steps, repeated, strict=True):
        if step.is_timed or (again and _leaves(step, "generator") != _leaves(again, "generator")):
            explained.add(its_test(step))
        elif again and not step.is_aside and _leaves(step, "numbers") != _leaves(again, "numbers"):
            moved.add(its_test(step))
    return moved - explained - {""}


def counted_unevenly(pairing: Pairing) -> set[tuple[str, int]]:
    """Return each test and statement whose runs cannot be paired by counting, since workers share out the tests.

    What a worker has in its caches depends on the tests that it has had before.
    """
    if len(pairing.first.processes) < 2:
        return set()
    ours, theirs = (
        Counter((its_test(step), step.statement) for step in record.steps) for record in (pairing.first, pairing.second)
    )
    return {
        (test, index)
        for (test, index), count in ours.items()
        if test and count != theirs[test, pairing.statements.get(index, -1)]
    }


def its_test(step: Step) -> str:
    return step.given[_TEST]


def _leaves(step: Step, kind: str) -> list[Leaf]:
    return [leaf for _, leaf in step.values if leaf.kind == kind and not leaf.is_inner]
