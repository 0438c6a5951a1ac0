"""Catalogue entries."""

import re
from typing import Literal

from msgspec import Struct

Device = Literal["cpu", "gpu"]


# How likely a fault is to hurt a call: it hurts most such calls, it depends on ordinary data, or it needs rare data.
Chance = Literal["likely", "possible", "remote"]
CHANCES: tuple[Chance, ...] = ("likely", "possible", "remote")


class Argument(Struct, frozen=True):
    """A condition on one argument of a call."""

    name: str
    position: int | None = None  # Counted from 1.
    test: Literal["passed", "absent", "one-of", "none-of"] = "passed"
    values: tuple[str, ...] = ()


class Api(Struct, frozen=True):
    """A name, or a call, that exposes a project to a fault."""

    name: str  # Dotted; a method starts with its dot.
    arguments: tuple[Argument, ...] = ()
    chance: Chance = "likely"
    modules: tuple[str, ...] = ()  # For a method: the top-level modules whose objects have it.


class Range(Struct, frozen=True):
    """Conditions that together make a stack affected."""

    terms: tuple[tuple[str, str], ...]  # PyPI name and specifier. `lock` moves the first.
    source: str | None = None
    cpu: tuple[str, ...] = ()


class Stack(Struct, frozen=True):
    """Package versions by PyPI name, and which of them conda built."""

    versions: dict[str, str]
    from_conda: frozenset[str] = frozenset()


class GitHistory(Struct, frozen=True):
    """Where a fault lies in the repository of a package that is on no index."""

    repository: str
    first_bad: str
    last_good: str
    tags: dict[str, str]


class Doubt(Struct, frozen=True):
    """What this envcheck cannot read of an entry: one key, or all of it if it `needs` a later release."""

    file: str
    line: int | None
    key: str
    needs: str | None = None


class Fault(Struct, frozen=True):
    """One entry. `docs/writing-probes.md` describes the fields."""

    id: str
    title: str
    package: str
    kind: str
    reach: str
    description: str
    url: str | None = None
    remedy: str | None = None
    fix: str | None = None
    fix_python: str | None = None
    remove: str | None = None
    needs: tuple[str, ...] = ()
    apis: tuple[Api, ...] = ()
    calls: tuple[tuple[str, str], ...] = ()  # Examples for the lint: `blocking`, `warning` or `harmless`, and code.
    affected: tuple[Range, ...] = ()
    first_affected: str | None = None  # Worked out from `affected`.
    errors: tuple[str, ...] = ()
    other_causes: bool = False
    watch: tuple[str, ...] = ()  # The functions whose arguments `trigger.py` judges.
    withdrawn: str | None = None  # Why the entry no longer counts.
    doubts: tuple[Doubt, ...] = ()
    git: GitHistory | None = None
    isolated: bool = False
    cache: bool = True
    timeout: float = 60
    device: Device = "cpu"
    env: dict[str, str] = {}
    bad: tuple[str, ...] = ()
    good: tuple[str, ...] = ()
    by_cpu: tuple[str, ...] = ()
    folder: str = ""
    script: str | None = None
    arguments: tuple[str, ...] = ()  # For the script's `probe()`; only the kernels take any.
    digest: str = ""
    trigger_digest: str = ""
    confirmed: bool = False
    own: bool = False  # From the project's folder.

    @property
    def stacks(self) -> tuple[str, ...]:
        """The stacks that the entry is proved on."""
        return self.bad + self.good + self.by_cpu

    @property
    def watched(self) -> tuple[str, ...]:
        """The names in `watch`, as `module:name`. Without a colon, a capital marks the class."""
        return tuple(
            name if ":" in name else re.sub(r"\.(_*[A-Z][\w.]*|\w+)$", r":\1", name, count=1) for name in self.watch
        )

    @property
    def is_fault(self) -> bool:
        """Whether it is a known regression, as opposed to a general check, an error text or an intended change."""
        return self.kind not in ("kernel", "health", "removal", "change", "unread") and not self.withdrawn

    @property
    def is_change(self) -> bool:
        """Whether it is an answer that changed on purpose."""
        return self.kind == "change" and not self.withdrawn

    @property
    def label(self) -> str:
        """How far the entry has been proved, or what else it is."""
        if not self.is_fault:
            return "withdrawn" if self.withdrawn else self.kind
        if self.confirmed:
            return "confirmed"
        return "unconfirmed"
