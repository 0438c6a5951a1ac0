"""The record of one run of a program. docs/records.md has the stored form."""

import hashlib
import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Annotated, Any, Literal, Protocol

from msgspec import Meta, Struct

from envcheck.base.text import short_digest

# Stands in a stored text for a secret or a variable's value, with its length and its mark. Format 2 had neither.
HIDDEN = re.compile(r"<hidden(?: (\d{1,5}) ([0-9a-f]{6}))?>")
OTHERS = "(the other arrays)"
_MOST_ITEMS_FOR_GIT = 1000
_COMMENT_OR_SPACE = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|#.*|\s+""")
_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\s*#(?!\s*envcheck:).*""")
# A number that JSON cannot hold, such as `nan`, is a text.
Item = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | float | str
Shape = Annotated[tuple[Annotated[int, Meta(ge=0, le=2**62)], ...], Meta(max_length=64)]
Blob = Annotated[str, Meta(pattern=r"^([0-9a-f]{64})?\Z")]  # The digest of some bytes, by which they are kept.
Conditions = dict[str, dict[str, str]]  # What was in effect: for each condition, the value of each of its parts.
Index = Annotated[int, Meta(ge=0)]  # Of a statement in its record.


class Leaf(Struct, frozen=True, omit_defaults=True):
    """The fingerprint of a number, a text or an array of either. `agent/recording/envcheck_numbers.py` makes it.

    An `opaque` leaf stands for an object that cannot be looked into, and a `cut` one for data that was not looked at.
    """

    kind: Literal["numbers", "texts", "generator", "opaque", "cut"]
    form: str = ""  # The dtype, or what else holds it.
    shape: Shape = ()
    bits: Literal[0, 16, 32, 64] = 0  # Of a float; 0 for an integer.
    items: tuple[Item, ...] = ()  # All of them, or evenly spaced samples.
    sums: tuple[Item, ...] = ()  # Of the blocks of a large array, with a weight for each item.
    digest: str = ""
    gaps: str = ""  # A digest of where the NaNs and infinities are.
    is_cut: bool = False  # The items do not hold all of the texts.
    blob: Blob = ""  # Holds every item.
    stored: Literal["", "<f2", "<f4", "<f8", "<i8", "<u8"] = ""  # The type of the items there.
    is_inner: bool = False  # As from inside a library's object: it may show where a difference begins, and no more.


Leaves = tuple[tuple[str, Leaf], ...]


class Statement(Struct, frozen=True, omit_defaults=True):
    """A simple statement of the project, or the head of a compound one."""

    file: str
    line: int
    end: int = 0
    last: int = 0  # The last line of its block.
    kind: str = ""  # As Python's `ast` calls it.
    scope: str = ""  # The function that it is in.
    reads: tuple[str, ...] = ()
    assigns: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()
    strings: tuple[str, ...] = ()  # Digests of its literals that could name a file.
    subtracts: bool = False
    computes: bool = False  # It computes an argument of a call.
    code: str = ""  # A digest of its text, in a stored record, which may not hold its lines.


class Step(Struct, frozen=True, omit_defaults=True):
    """One run of one statement."""

    statement: Index
    run: int  # Which run of the statement it is. A negative one is the state at the end of a loop that slept.
    process: int = 0
    depth: int = 0  # How many of the project's calls it is inside.
    given: str = ""  # In a function that a library has called: a digest of the arguments.
    enters: str = ""  # The function whose arguments its values are.
    values: Leaves = ()
    raised: str | None = None
    taken: bool | None = None  # Whether the body of an `if`, `for` or `while` came next.
    is_timed: bool = False  # It reads a clock.
    is_aside: bool = False  # Its order is not fixed: as in a thread, a worker, a callback, or after a set of objects.
    is_called_back: bool = False  # It is aside only since a library has chosen the order of its calls.


class Span(Struct, frozen=True, array_like=True):
    """Who wrote a stream from one row on."""

    row: int
    statement: Index | None
    is_library: bool = False


class Result(Struct, frozen=True, omit_defaults=True):
    """One thing that has left the program."""

    name: str
    kind: Literal["stream", "file", "link", "figure", "sent", "test"]
    digest: Blob = ""  # Of its bytes. A file that was deleted has none.
    size: int = 0
    writers: tuple[Index, ...] = ()
    spans: tuple[Span, ...] = ()
    is_unordered: bool = False  # Threads or workers have written it.
    is_appended_in_turn: bool = False  # By several processes, one after the other.
    leaves: Leaves | None = None  # Of a figure, or of a file that only its own side could open.
    drawn_by: tuple[Index | None, ...] = ()  # For each leaf of a figure.
    picture: Blob = ""  # The file that a figure was saved as.
    outcome: str = ""  # How a test has ended.
    error: str = ""  # Of a test: as for the whole record.


class Opening(Struct, frozen=True, array_like=True):
    """A file of the project that a statement has read."""

    name: str
    statement: Index
    is_new: bool = False  # The run had written it.


class Record(Struct, frozen=True, omit_defaults=True):
    """What a command did in one environment."""

    command: tuple[str, ...]
    exit_code: int
    python: str
    packages: dict[str, str]
    cpu: str
    results: tuple[Result, ...] = ()
    statements: tuple[Statement, ...] = ()
    steps: tuple[Step, ...] = ()
    sources: dict[str, tuple[str, ...]] = {}  # The lines of each file that ran.
    processes: tuple[str, ...] = ()  # A digest of each one's arguments.
    read: tuple[Opening, ...] = ()
    passed_over: tuple[str, ...] = ()  # Files that its own lines have found to exist, and neither read nor written.
    # Which changes of files it holds: all; those in the project, and Python's own outside it; or as format 2 did.
    watched: Literal["all", "project", "visible"] = "visible"
    unread: tuple[str, ...] = ()  # What could not be recorded, in words.
    error: str = ""  # The type of its error, and the first line of the message.
    chatter: int = 0  # How many lines of warnings, log messages and progress its libraries wrote.
    has_slept: bool = False  # Some passes of a loop, or some calls, were not recorded.
    has_only_stdout: bool = False  # It is from format 1, which kept no other result.
    has_only_results: bool = False  # It holds no code, and no value on the way.
    started: float = 0  # By the run's own clock.
    stretch: float = 1  # How many times faster than a real clock that one ran, if the program read it.
    pids: tuple[int, ...] = ()  # The ids of its processes and threads.
    conditions: Conditions = {}
    imported: tuple[str, ...] = ()  # The packages that it has loaded.

    @property
    def has_passed_a_test(self) -> bool:
        """Whether it is the run of a test suite, of which some tests work."""
        return any(result.outcome == "passed" for result in self.results)


@cache
def hidden(value: str) -> str:
    """Return what stands for a value in a record. Its mark is short and slow to make, which hinders guessing."""
    mark = hashlib.pbkdf2_hmac("sha256", value.encode("utf-8", "surrogateescape"), b"envcheck", 5000, 3)
    return f"<hidden {len(value)} {mark.hex()}>"


def few_of(leaves: Leaves) -> Leaves:
    """Return evenly spaced leaves of a file that has many, and for all the others one leaf with their digest."""
    items = sum(len(leaf.items) for _, leaf in leaves)
    step = math.ceil(items / _MOST_ITEMS_FOR_GIT)
    if step <= 1:
        return leaves
    is_kept = [index % step == 0 or leaf.kind != "numbers" or not leaf.shape for index, (_, leaf) in enumerate(leaves)]
    kept = [pair for pair, keeps in zip(leaves, is_kept, strict=True) if keeps]
    others = [leaf for (_, leaf), keeps in zip(leaves, is_kept, strict=True) if not keeps]
    return (*kept, (OTHERS, Leaf("cut", "only a digest of these arrays was kept", digest=digest_of(others))))


def digest_of(leaves: Iterable[Leaf]) -> str:
    return short_digest(repr([(leaf.shape, leaf.blob or leaf.items) for leaf in leaves]))


def rows_of(record: Record, index: int) -> tuple[str, ...]:
    """Return the lines of a statement, as far as the record has them."""
    statement = record.statements[index]
    return record.sources.get(statement.file, ())[statement.line - 1 : max(statement.line, statement.end)]


def code_of(record: Record, index: int) -> str:
    """Return a digest of a statement's text, without its spacing and comments."""
    return record.statements[index].code or short_digest(
        _COMMENT_OR_SPACE.sub(r"\1", "\n".join(rows_of(record, index)))
    )


def shown_rows(record: Record) -> dict[str, tuple[str, ...]]:
    """Return the files with only the lines that a report can speak of: those that ran, imports, and headings."""
    ran = {step.statement for step in record.steps}
    ran.update(index for result in record.results for index in result.writers)
    ran.update(span.statement for result in record.results for span in result.spans if span.statement is not None)
    entered = {record.statements[index].scope for index in ran}
    files = {file: [""] * len(rows) for file, rows in record.sources.items()}
    for index, item in enumerate(record.statements):
        is_heading = item.kind in ("Def", "Decorated") and entered.intersection(item.assigns)
        if index in ran or is_heading or ("Import" in item.kind and item.scope in entered):
            for line, row in enumerate(rows_of(record, index), item.line):
                files[item.file][line - 1] = _COMMENT.sub(r"\1", row)
    return {file: tuple(rows) for file, rows in files.items()}


class Part(Struct, frozen=True):
    """One array or one text of a result or a value, with the way to read all of it, where there is one."""

    leaf: Leaf
    chunks: Callable[[], Iterator[Any]] | None = None  # Yields flat numpy arrays, all but the last of one length.
    lines: Callable[[], Iterator[str]] | None = None  # A long line comes in pieces.
    is_table: bool = False  # Its commas and tabs count.


class Contents(Protocol):
    """Reads what a run has kept. `results/storing/contents.py` has the real one."""

    def of_result(self, result: Result) -> dict[str, Part]: ...

    def of_leaf(self, leaf: Leaf) -> Part: ...

    def content(self, blob: str, limit: int) -> bytes | None: ...


class Suspects(Struct, frozen=True):
    """Files from before a run, for whose sake it may have skipped some work. The newest comes first."""

    files: tuple[str, ...]
    is_read: bool = False  # The run has read each of them.
    is_by_name: bool = False  # The project's own line has asked for each, and has not listed a folder.
    is_rewritten: bool = False  # The run has written each back as it was, perhaps from what was in it.


class Run(Struct, frozen=True, eq=False):
    """A record, and the contents that it refers to."""

    record: Record
    contents: Contents
    said: str = ""  # The end of its stderr.
    traceback: str = ""
    seconds: float = 0
    varying: tuple[tuple[str, str | None, int], ...] = ()  # Operations that gave two answers, with file and line.
    was_stopped: bool = False  # By envcheck, before its end.
    has_printed_it: bool = False  # The text that was waited for.
    written: frozenset[str] = frozenset()  # The files that it has made or changed, whether they are results or not.
    suspects: tuple[Suspects, ...] = ()


class Look(Struct, frozen=True):
    """How a run is to be recorded."""

    detail: int = 1  # How many times more runs of each statement than usual.
    whole: frozenset[tuple[str, int]] = frozenset()  # The statements whose values are kept with every item.
    has_values: bool = True  # Without them only the results are taken, which is faster.
    stretch: float | None = None  # For a control run, which has another clock: how many times faster that runs.
    repeats: bool = False  # Each distinct operation of torch runs several times, to see which vary.
