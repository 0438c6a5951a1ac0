"""What one lock is to be solved for."""

import datetime
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from envcheck.project.address_variables import AddressVariables
from envcheck.project.locks import Lock, Provenance
from envcheck.project.requirements import Manifest
from envcheck.solve.conda.solver import CondaSolver
from envcheck.solve.solution import Limit
from envcheck.solve.system import System

if TYPE_CHECKING:
    from envcheck.check.verdict.judge import Case


class Job(Struct, frozen=True):
    """The sources, the lock that is there, and every choice that the user or that lock has made."""

    case: "Case"
    sources: Sequence[Path]
    manifest: Manifest
    path: Path
    form: str
    earlier: Lock | None
    before: Provenance  # What the earlier lock records; empty if there is none.
    managed: Lock | None  # The lock of the tool that manages the project, unless another file was asked for.
    platforms: Sequence[str]
    extra_channels: Sequence[str]
    override_channels: bool
    as_of: datetime.datetime | None
    solver: CondaSolver | None  # None for a project of PyPI packages only.
    secrets: AddressVariables
    system: System
    groups: tuple[str, ...]
    update: Sequence[str] = ()
    update_all: bool = False
    refresh: bool = False
    relax: bool = False
    prove: bool = True
    command: str | None = None  # A line for the shell, which must succeed on the stack.
    locks: dict[str, str] = {}  # See `Provenance`.
    caps: Sequence[Limit] = ()  # They keep it to the releases of the other locks.
