"""The searches themselves, apart from what a trial is."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

T = TypeVar("T")
Verdict = Literal["good", "bad", "skip"]


def find_boundary(items: Sequence[T], start: Verdict, trial: Callable[[T, int], Verdict]) -> tuple[T, T, list[T]]:
    """Return the last item with the verdict `start`, the first with the other, and the skipped ones between them.

    The two ends are taken as known. `trial` is also told about how many steps are left.
    """
    low, high, skipped = 0, len(items) - 1, set()
    while untried := [index for index in range(low + 1, high) if index not in skipped]:
        index = untried[len(untried) // 2]
        verdict = trial(items[index], len(untried).bit_length())
        if verdict == "skip":
            skipped.add(index)
        elif verdict == start:
            low = index
        else:
            high = index
    return items[low], items[high], list(items[low + 1 : high])


def smallest_set(items: Sequence[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """Return a set that fails, of which no member can be spared. All the items together fail, and none do not."""
    needed: list[T] = []
    rest = list(items)
    while rest and not (needed and fails(needed)):
        low, high = 0, len(rest)  # With `low` of the rest it passes, and with `high` it fails.
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if fails([*needed, *rest[:middle]]) else (middle, high)
        needed.append(rest[high - 1])
        rest = rest[: high - 1]
    return needed
