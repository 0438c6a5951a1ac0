"""A project and its settings."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct


class Program(Struct, frozen=True):
    """A command or a notebook whose results matter."""

    words: tuple[str, ...]
    name: str = ""  # In the settings.
    folder: Path | None = None  # Where it starts, if not in the working directory.
    ignore: tuple[str, ...] = ()  # Patterns of the files that are no results.
    inputs: tuple[str, ...] = ()  # Patterns of the files that are no kept results.
    variables: tuple[tuple[str, str], ...] = ()
    tolerances: tuple[tuple[str, float | None, float | None], ...] = ()  # A pattern of results, its rtol and its atol.


class Project(Struct, frozen=True):
    """The folder whose code is scanned, and what its settings say. Paths are absolute."""

    root: Path
    folders: tuple[Path, ...] = ()  # From the working directory up to the root.
    settings_file: Path | None = None
    python: str | None = None
    prefix: Path | None = None
    name: str | None = None
    files: tuple[Path, ...] = ()
    probes: Path | None = None
    ignore: dict[str, str] = {}  # Id to reason.
    exclude: tuple[str, ...] = ()
    device: str = "auto"
    strict: bool = False
    programs: tuple[Program, ...] = ()
    own_name: str | None = None  # The distribution that the project itself is.

    def find(self, *groups: Sequence[str]) -> Path | None:
        """Return the nearest file of the first group of names that has one."""
        paths = (folder / name for names in groups for folder in self.folders for name in names)
        return next(filter(os.path.isfile, paths), None)

    @property
    def baseline_file(self) -> Path:
        return (self.settings_file.parent if self.settings_file else self.root) / "envcheck-baseline.toml"


class Accepted(Struct, frozen=True):
    """An entry of the baseline: findings that a project has agreed to live with."""

    id: str  # Of a fault, or a finding's code.
    file: str
    subject: str
    count: int = 1
    digest: str = ""  # Of all that tells the finding from another. An entry from format 1 has none.
