"""How two runs of a program compare."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal, get_args

from msgspec import Struct

from envcheck.base.values import replace
from envcheck.project.project import Program

# From the closest to the furthest: the same bits; within the tolerance; the same values in another layout; a reading of
# the clock or the like; equal as far as the narrower of two float types goes; not all of it was seen; it varies from
# run to run; it differs.
Agreement = Literal["same", "noise", "form", "clock", "precision", "unchecked", "random", "differs"]
AGREEMENTS: tuple[Agreement, ...] = get_args(Agreement)
Status = Literal["same", "different", "random", "unchecked"]
Kind = Literal["value", "printed", "branch", "crash", "output", "random", "file", "figure", "test"]


class Tolerance(Struct, frozen=True):
    """The user's own limits. None leaves each to the dtype."""

    rtol: float | None = None
    atol: float | None = None
    by_name: tuple[tuple[str, "Tolerance"], ...] = ()  # For the results whose names fit a pattern. The first counts.

    def of_result(self, name: str) -> "Tolerance":
        """Return the limits for one result. Those for all results come first, since the command line gives them."""
        own = next((limits for pattern, limits in self.by_name if fnmatchcase(name, pattern)), Tolerance())
        return Tolerance(own.rtol if self.rtol is None else self.rtol, own.atol if self.atol is None else self.atol)

    def loosest(self) -> "Tolerance":
        """Return the limits for the values on the way, of which it is not yet known which result they lead to."""
        limits = [own for _, own in self.by_name]
        rtols = [item.rtol for item in (self, *limits) if item.rtol is not None]
        atols = [item.atol for item in (self, *limits) if item.atol is not None]
        return Tolerance(max(rtols, default=None), max(atols, default=None))

    def with_those_of(self, program: Program) -> "Tolerance":
        return replace(self, by_name=tuple((name, Tolerance(rtol, atol)) for name, rtol, atol in program.tolerances))


class Measure(Struct, frozen=True):
    """How two things agree, with the pair of items that is furthest apart."""

    agreement: Agreement
    a: str = ""
    b: str = ""
    where: str = ""  # Follows the name, as in `[3, 1]`.
    absolute: float | None = None
    relative: float | None = None
    is_large: bool = False  # A number is off by more than a millionth of its size.
    is_residue: bool = False  # Both are no more than the rounding error of what they were computed from.

    @property
    def rank(self) -> tuple[int, bool, float]:
        return AGREEMENTS.index(self.agreement), self.is_large, self.absolute or 0


class Gap(Struct, frozen=True):
    """A measure at its place in the code."""

    file: str | None
    line: int | None
    name: str
    measure: Measure
    kind: Kind = "value"
    run: int = 1
    code: str = ""  # The statement.


@dataclass(eq=False)
class Difference:
    """A place where the two sides part, which no earlier difference explains."""

    gap: Gap
    is_random: bool = False
    is_large: bool = False  # It has moved a number on the way by more than a millionth.
    results: list[str] = field(default_factory=list)  # Those that it has reached.
    is_error: bool = False
    is_drawn: bool = False  # It begins at a generator that is not seeded.


class ResultState(Struct, frozen=True):
    """How one result compares."""

    name: str
    status: Status
    measure: Measure = Measure("same")
    names: tuple[str | None, str | None] = (None, None)  # What each side calls it.


@dataclass
class Comparison:
    """Two runs, result by result and step by step."""

    results: list[ResultState] = field(default_factory=list)
    differences: list[Difference] = field(
        default_factory=list
    )  # In the order in which they began, the slight ones last.
    unchecked: list[str] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)  # The widest of each step.
    undecided: set[tuple[str, int]] = field(default_factory=set)  # The statements of which more must be seen.
    has_results: bool = True
    may_be_luck: bool = False  # A number in a test differs, and only a control run could rule out luck.

    @property
    def errors(self) -> list[Difference]:
        return [item for item in self.differences if item.is_error]

    @property
    def is_same(self) -> bool:
        return not self.errors and not self.unchecked
