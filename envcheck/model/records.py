"""The record of one run of a program, and how two records compare. docs/compare.md has the stored form."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta, Struct

HIDDEN = "<hidden>"  # Stands in a text for a clock reading, a temporary path or a variable's value.
Item = (
    Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | float | str
)  # A number that JSON cannot hold, such as `nan`, is a text.


class Leaf(Struct, frozen=True, omit_defaults=True):
    """The fingerprint of a number, a text or an array of either. `agent/envcheck_numbers.py` makes it."""

    kind: Literal["numbers", "texts", "generator", "volatile"]
    form: str = ""  # The dtype, or what else holds it.
    shape: Annotated[tuple[Annotated[int, Meta(ge=0, le=2**62)], ...], Meta(max_length=64)] = ()
    bits: Literal[0, 16, 32, 64] = 0  # Of a float; 0 for an integer.
    items: tuple[Item, ...] = ()  # All of them, or evenly spaced samples.
    sums: tuple[Item, ...] = ()  # Of each block of a large array.
    norms: tuple[Item, ...] = ()
    digest: str = ""  # Of what must be exactly equal.
    gaps: str = ""  # A digest of where the NaNs and infinities are.


class Step(Struct, frozen=True, omit_defaults=True):
    """One run of one statement."""

    file: str
    line: int
    run: int  # Which run of the statement it is. A negative one is the state at the end of a sampled loop.
    process: str = ""  # The arguments of its process.
    given: str = ""  # In a function that a library called back: a digest of the arguments.
    reads: tuple[str, ...] = ()
    assigns: tuple[str, ...] = ()
    values: tuple[tuple[str, Leaf], ...] = ()
    printed: str = ""
    raised: str | None = None
    taken: bool | None = None  # Whether the body of an `if`, `for` or `while` came next.


class Record(Struct, frozen=True):
    """What a command computed in one environment."""

    command: tuple[str, ...]
    exit_code: int
    python: str
    packages: dict[str, str]
    cpu: str
    steps: tuple[Step, ...]
    output: str
    sources: dict[str, tuple[str, ...]]  # The lines of each file that has a step.
    error: str = ""  # The last line of its traceback.
    incomplete: Literal["", "unwatched", "full", "displaced"] = ""


@dataclass(frozen=True)
class Tolerance:
    """The user's own limits. None leaves each to the dtype."""

    rtol: float | None = None
    atol: float | None = None


# The same bits; the last bits differ; the same values are held in another way; they agree as far as the narrower of
# two float types goes; they differ.
Agreement = Literal["same", "noise", "form", "precision", "differs"]
AGREEMENTS: tuple[Agreement, ...] = ("same", "noise", "form", "precision", "differs")


@dataclass(frozen=True)
class Gap:
    """How one value differs between the two sides. The fields up to `relative` are JSON keys."""

    file: str | None
    line: int | None
    name: str
    a: str
    b: str
    kind: Literal["value", "printed", "branch", "crash", "output", "random"] = "value"
    run: int = 1
    absolute: float | None = None
    relative: float | None = None
    agreement: Agreement = "differs"


@dataclass
class Comparison:
    """Two records, step by step."""

    first: Gap | None = None  # That the program's own randomness does not explain.
    random: Gap | None = None  # The first that it does, at the line that draws or makes the generator.
    gaps: list[Gap] = field(default_factory=list)  # The widest of each step, in the order in which they ran.
    output_differs: bool = False
