"""What is known about a pair of values before they are compared, and the bounds that follow from it."""

import struct
import time
from collections.abc import Sequence

from msgspec import Struct

from envcheck.base.platforms import series
from envcheck.results.comparison import Tolerance
from envcheck.results.records import Leaf, Record

# By the bits of a float: the relative tolerance, and the share of an array's largest item that is lost in rounding.
RTOL = {0: 0.0, 16: 1e-2, 32: 1e-4, 64: 1e-9}
FLOOR = {0: 0.0, 16: 1e-2, 32: 1e-5, 64: 1e-12}
LARGE = 1e-6  # A number on the way that moves by more than this share of its size is an error.
# The scale of an array is at most so many times its lower quartile, so that a few huge items excuse nothing.
SPREAD = {0: 1.0, 16: 10.0, 32: 100.0, 64: 1e6}
GROWTH = 30  # A duration grows at least so many times under a control's fast clock.
RULINGS = frozenset("-=_")  # A library draws the lines of a table with these.
BRACKETS = frozenset("()[]")
_DAY = 86400


class Rules(Struct, frozen=True):
    """The first record is that of the side which has a control run, if either has one."""

    tolerance: Tolerance
    records: tuple[Record, Record]
    control: Record | None = None
    is_result: bool = False  # Then every item must be seen to lie within the tolerance.
    bits: int = 64  # Of the narrowest float that the statement reads.
    has_noise: bool = False  # What it reads differs already, within its tolerance.
    residue: float = 0.0  # The rounding error that what it reads may leave in a difference.
    is_timed: bool = False  # It reads a clock, or a value that came from one.
    is_chance: bool = False  # It draws from a generator that is not seeded.
    is_library: bool = False  # The text is in a library's words.
    is_published: bool = False  # The second text was printed long ago, perhaps with fewer digits.
    noise: tuple[tuple[float, float], ...] = ()  # The single numbers that it reads, where they differ by noise alone.
    readings: tuple[tuple[float, float], ...] = ()  # The same, where they came from a clock.
    marks: frozenset[str] = frozenset()  # The rulings and brackets that the program itself has put in the text.
    aliases: tuple[tuple[str, str], ...] = ()  # What each run has called the files and folders that are named for it.

    def rtol(self, bits: int) -> float:
        if self.tolerance.rtol is None:
            return RTOL[bits]
        return self.tolerance.rtol

    def atol(self, bits: int, largest: float, quartile: float) -> float:
        """Return the absolute tolerance for an item among others."""
        if self.tolerance.atol is not None:
            return self.tolerance.atol
        return min(FLOOR[bits], self.rtol(bits)) * scale_of(largest, quartile, SPREAD[bits])

    def is_residue(self, a: float, b: float) -> bool:
        """Return whether two floats are both what rounding leaves of a difference that should be nothing."""
        largest = max(abs(a), abs(b))
        if self.tolerance.atol is not None or not 1e-10 * self.residue < largest <= self.residue:
            return False
        # Two such remainders have no digit in common, and are no whole numbers.
        return abs(a - b) > 0.002 * largest and largest % 1 != 0

    def are_versions(self, a: str, b: str) -> bool:
        """Return whether two words are the versions of one package on the two sides."""
        first, second = ({"python": record.python, **record.packages} for record in self.records)
        pairs = [(version, second.get(name)) for name, version in first.items()]
        pairs.append((series(first["python"]), series(second["python"])))
        return (a.removeprefix("v"), b.removeprefix("v")) in pairs

    def is_surrounding(self, number: float, again: float) -> bool:
        """Return whether a number that the control has moved is a time, or the id of a process or a thread."""
        record, control = self.records[0], self.control
        assert control is not None
        if (number in record.pids and again in control.pids) or is_moment(number, record):
            return True
        if number in _date_fields(record) and again in _date_fields(control):
            return True
        if self.is_timed != self.is_chance:
            return self.is_timed
        if control.stretch == 1:
            return False
        # A duration has grown with the clock's speed, and a rate has shrunk.
        factor = 10 * GROWTH if self.is_chance else GROWTH
        small, big = sorted((abs(number), abs(again)))
        if small == 0:
            is_a_small_count = big <= factor and big % 1 == 0
            return not (self.is_chance or is_a_small_count)
        return number * again > 0 and big > factor * small


def scale_of(largest: float, quartile: float, spread: float) -> float:
    """Return the size of an array's items, from the largest and from the lower quartile."""
    return min(largest, spread * max(1.0, quartile))


def width_of(leaf: Leaf) -> int:
    """Return the bits of a leaf's floats. A float32 that has become a Python float is still a float32."""
    if leaf.bits != 64:
        return leaf.bits
    if are_float32([item for item in leaf.items if isinstance(item, float)]):
        return 32
    return 64


def are_float32(numbers: Sequence[float]) -> bool:
    """Return whether some floats show that they were float32. Round ones, such as 0.5, fit any float."""
    fit = all(abs(item) < 3e38 and struct.unpack("f", struct.pack("f", item))[0] == item for item in numbers)
    return fit and any(len(f"{item:.12g}".strip("-0.")) > 11 for item in numbers)


def is_moment(number: float, record: Record) -> bool:
    """Return whether a number is a time within a day of a run's start, in seconds or a fraction of them."""
    return bool(record.started) and any(abs(number / unit - record.started) < _DAY for unit in (1, 1e3, 1e6, 1e9))


def is_date_of(word: str, record: Record) -> bool:
    """Return whether a word spells the date of a run."""
    digits = "".join(filter(str.isdecimal, word))
    return any(time.strftime("%Y%m%d", day) in digits for day in _days(record))


def _days(record: Record) -> list[time.struct_time]:
    if not 0 < record.started < 2**33:
        return []
    return [time.gmtime(record.started + _DAY * step) for step in (-1, 0, 1)]


def _date_fields(record: Record) -> set[int]:
    days = _days(record)
    return {field for day in days for field in (day[0], day[1], day[2], day[0] * 10000 + day[1] * 100 + day[2])}
