"""What each major version of CUDA needs of a driver and a card. A toolkit runs on any driver of its major version."""

from collections.abc import Sequence

from msgspec import Struct

Capability = tuple[int, ...]
BLACKWELL = (10, 0)  # Such a card needs CUDA 12.8 or later.


class Needs(Struct, frozen=True):
    driver: str  # The oldest on Linux.
    lowest: Capability
    highest: Capability | None = None


NEEDS = {
    10: Needs("440.33", (3, 0), (7, 5)),
    11: Needs("450.80.02", (3, 5), (9, 0)),
    12: Needs("525", (5, 0)),
    13: Needs("580", (7, 5)),
}


def cuda_version(number: int) -> str:
    """12040 is `12.4`."""
    return f"{number // 1000}.{number % 1000 // 10}"


def numbers_of(cuda: str) -> tuple[int, ...]:
    """Return a CUDA version's major number, and its minor one if it has that."""
    return tuple(int(part) for part in cuda.split(".")[:2] if part.isdecimal())


def major_of(cuda: str) -> int:
    return next(iter(numbers_of(cuda)), 0)


def capabilities_of(cuda: str) -> tuple[Capability, Capability | None]:
    """Return the lowest and the highest compute capability that a version has code for."""
    needs = NEEDS.get(major_of(cuda), Needs("", (0, 0)))
    if (12, 0) <= numbers_of(cuda) < (12, 8):
        return needs.lowest, (9, 0)
    return needs.lowest, needs.highest


def serves(cuda: str, cards: Sequence[Capability]) -> bool:
    lowest, highest = capabilities_of(cuda)
    return all(lowest <= card <= (highest or card) for card in cards)


def needs_in_words(cuda: str) -> str:
    """Return the oldest driver and the cards that a version serves, or nothing for one that is not known."""
    if major_of(cuda) not in NEEDS:
        return ""
    lowest, highest = (item and ".".join(map(str, item)) for item in capabilities_of(cuda))
    cards = f"{lowest} to {highest}" if highest else f"{lowest} or more"
    return f"CUDA {cuda} needs driver {NEEDS[major_of(cuda)].driver} or later, and a card of compute capability {cards}"
