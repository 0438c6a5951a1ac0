"""A project and its settings."""

from dataclasses import dataclass, field
from pathlib import Path

from envcheck.model.locks import Lock
from envcheck.model.repair import Repair
from envcheck.model.report import Finding, PassedOver, RequirementResult
from envcheck.model.requirements import Manifest, Requirement


@dataclass(frozen=True)
class Project:
    """The folder whose code is scanned, and what its settings say. Paths are absolute."""

    root: Path
    settings_file: Path | None = None
    python: str | None = None
    prefix: Path | None = None
    name: str | None = None
    files: tuple[Path, ...] = ()
    probes: Path | None = None
    ignore: dict[str, str] = field(default_factory=dict)  # Id to reason.
    exclude: tuple[str, ...] = ()
    device: str = "auto"
    strict: bool = False
    own_name: str | None = None  # The distribution that the project itself is.

    @property
    def baseline_file(self) -> Path:
        return (self.settings_file.parent if self.settings_file else self.root) / "envcheck-baseline.toml"


@dataclass(frozen=True)
class Declared:
    """What a project's files ask of one target."""

    manifest: Manifest | None = None
    locks: tuple[Lock, ...] = ()
    looked_at: tuple[str, ...] = ()  # Every path that bears on the result, whether it exists or not.
    passed_over: tuple[PassedOver, ...] = ()
    stale: tuple[Finding | None, ...] = ()  # For each lock: how it no longer fits its sources.
    tool: str | None = None  # `uv`, `pixi` or `poetry`, where that tool manages the target.

    @property
    def files(self) -> list[str]:
        """The files that were read."""
        return [*(self.manifest.files if self.manifest else ()), *(lock.file for lock in self.locks)]


@dataclass(frozen=True)
class Accepted:
    """An entry of the baseline: findings that a project has agreed to live with."""

    id: str  # Of a fault, or a finding's code.
    file: str
    subject: str
    count: int = 1


@dataclass(frozen=True)
class Drift:
    """The outcome of a comparison, and what it learned that the probes' hints need."""

    requirements: tuple[RequirementResult, ...]
    findings: tuple[Finding, ...]
    repair: Repair
    bounds: tuple[Requirement, ...] = ()  # The lines of the source files that apply here.
    cuda: tuple[int, str] | None = None  # The CUDA major version that the lock needs, and for which package.
    files: tuple[str, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    comments: dict[tuple[str, int], tuple[str, ...]] = field(default_factory=dict)  # Ignores, by file and line.
