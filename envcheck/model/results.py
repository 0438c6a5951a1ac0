"""What each command adds to its report. The fields are its JSON keys, which docs/scripting.md describes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from envcheck.model.locks import Change

Rows = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class LockResult:
    lock: str | None = None
    platforms: Sequence[str] = ()
    proof: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    held_back: Sequence[str] = ()
    relaxed: Sequence[Change] = ()
    changes: Mapping[str, Mapping[str, Rows]] = field(default_factory=dict)


@dataclass(frozen=True)
class StacksResult:
    stacks: Rows


@dataclass(frozen=True)
class SyncResult:
    dry_run: bool
    installed: Sequence[str]
    removed: Sequence[str]


@dataclass(frozen=True)
class CatalogResult:
    catalog: Rows
    counts: Mapping[str, int]


@dataclass(frozen=True)
class ExplainResult:
    matches: Rows


@dataclass(frozen=True)
class DiffResult:
    platform: str
    faults_added: Sequence[str]
    faults_removed: Sequence[str]
    changes_crossed: Sequence[str]
    added: Rows
    removed: Rows
    upgraded: Rows
    downgraded: Rows
    rebuilt: Rows


@dataclass(frozen=True)
class NodesResult:
    nodes: Rows


@dataclass(frozen=True)
class RunResult:
    command_exit_code: int
    record: str | None
    matches: Rows


@dataclass(frozen=True)
class CompareResult:
    first_difference: Mapping[str, Any] | None
    cause: Mapping[str, Any] | None
    output_differs: bool
    exit_codes: Sequence[int]
    changes_crossed: Sequence[str]
    html: str | None


@dataclass(frozen=True)
class BisectResult:
    package: str | None
    last_good: str | None
    first_bad: str | None
    last_bad: str | None
    first_good: str | None
    skipped: Sequence[str]
    packages: Rows
    changes: Sequence[str]
    trials: Rows
    upstream: str | None
    constraint: str | None
    bug_report: str | None
    saved: str | None


@dataclass(frozen=True)
class EvidenceResult:
    unconfirmed: Sequence[str]


@dataclass(frozen=True)
class InitResult:
    written: Sequence[str]
    unknown_imports: Sequence[str]


@dataclass(frozen=True)
class NewProbeResult:
    path: str


@dataclass(frozen=True)
class CacheResult:
    path: str
    entries: int
