"""What a project asks for."""

import re
from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct

from envcheck.base.names import canonical
from envcheck.base.report import Finding
from envcheck.base.text import without_secrets
from envcheck.base.values import replace

Manager = Literal["conda", "pip"]

# Options that pip lacks, and that carry what uv, pixi and Poetry can say about a solve.
INDEX_FOR = "--index-for"  # The value is a package's name, a space, and the one index that it may come from.
INDEX_STRATEGY = "--index-strategy"  # The value is one of uv's strategies for choosing among indexes.
UV_SETTING = "--uv-setting"  # The value is a JSON object with one key of `[tool.uv]`.
TORCH_BACKEND = "--torch-backend"  # The value is one of uv's names for an index of PyTorch's, such as `cu126`.
USUAL_INDEX = "pypi"  # Stands for PyPI, or for the mirror that the user's settings put in its place.
PIP_LOCATIONS = ("--index-url", "--extra-index-url", "--find-links", "--no-index", "--trusted-host")
LOCATIONS = (*PIP_LOCATIONS, INDEX_FOR, INDEX_STRATEGY, TORCH_BACKEND)

_COMMIT = re.compile(r"[0-9a-f]{7,40}")


class Source(Struct, frozen=True):
    """Where a Python package comes from, when that is not an index."""

    kind: Literal["vcs", "url", "path"]
    url: str  # With its `git+` for a repository; an absolute path for a local project.
    ref: str | None = None
    commit: str | None = None
    subdirectory: str | None = None
    editable: bool = False
    sha256: str | None = None

    @property
    def pinned_commit(self) -> str | None:
        """The commit, if it is known or the ref looks like one. It may be abbreviated."""
        return self.commit or (self.ref if self.ref and _COMMIT.fullmatch(self.ref) else None)

    def address(self) -> str:
        """Return the address as pip takes it, with the commit in place of the ref where it is known."""
        revision = self.commit or self.ref
        text = f"{self.url}@{revision}" if revision else self.url
        if self.subdirectory:
            return f"{text}#subdirectory={self.subdirectory}"
        return text


class Requirement(Struct, frozen=True):
    """One line of an environment file, or one entry of a lock."""

    name: str  # As declared, or the best guess from a URL or a path.
    manager: Manager
    spec: str  # As written.
    file: str
    line: int | None
    version: str = ""  # A conda version spec or a PEP 440 specifier; empty for any.
    build: str | None = None
    channel: str | None = None
    match: str = ""  # The whole conda spec, in the form that rattler reads.
    extras: tuple[str, ...] = ()
    marker: str | None = None
    selector: str | None = None
    source: Source | None = None
    index: str | None = None  # The address of the one index that it may come from.
    hashes: tuple[str, ...] = ()
    archive: str | None = None  # The name of the locked conda file that the hashes are of.
    category: str = "main"
    constraint: bool = False  # From `-c`: it limits a package without asking for it.
    optional: bool = False  # From an extra or a dependency group, which the environment need not have.
    groups: tuple[str, ...] = ()  # What asks for it: `extra:NAME`, `group:NAME`, or pixi's `environment:NAME`.
    locked: bool = False
    named: bool = True  # False where the name is a guess.
    unknowable: str | None = None  # Why it cannot be checked anywhere.

    @property
    def key(self) -> str:
        if self.manager == "conda":
            return self.name.lower()
        return canonical(self.name)

    @property
    def identity(self) -> str:
        """The requirement in one spelling, free of this machine's paths and of secrets. Locks record it."""
        return without_secrets(self.spelling)

    @property
    def spelling(self) -> str:
        """The same, with any secrets."""
        source = self.source
        where = None
        if source is not None:
            if source.kind == "path" or source.url.startswith("file:"):
                where = " local"
            else:
                where = f" @ {source.address()}"
        version = self.version if "|" in self.version else ",".join(sorted(self.version.split(",")))
        parts = [
            self.channel and f"{self.channel}::",
            self.key,
            f"[{','.join(self.extras)}]" if self.extras else None,
            f" {version}" if version[:1].isdigit() else version,
            self.build and f" {self.build}",
            where,
            self.index and f" from {self.index}",
            self.marker and f"; {self.marker}",
        ]
        return "".join(filter(None, parts))

    def pip_words(self) -> list[str]:
        """Return the arguments by which pip installs it."""
        extras = f"[{','.join(self.extras)}]" if self.extras else ""
        if self.source is None:
            return [f"{self.name}{extras}{self.version}"]
        if self.source.kind == "path":
            if self.source.editable:
                return ["-e", self.source.url + extras]
            return [self.source.url + extras]
        address = self.source.address()
        return [f"{self.name}{extras} @ {address}" if self.named else address]


class Manifest(Struct, frozen=True):
    """One or more files of requirements, merged."""

    files: tuple[str, ...]
    conda: bool  # Whether it describes a conda environment.
    requirements: tuple[Requirement, ...] = ()
    name: str | None = None
    channels: tuple[str, ...] = ()
    only_own_channels: bool = False  # It says `nodefaults`, so the configured channels do not follow its own.
    platforms: tuple[str, ...] = ()
    variables: dict[str, str] = {}
    pip_options: tuple[tuple[str, str], ...] = ()  # Long option and its value, which is empty for a flag.
    requires_python: str | None = None
    project: str | None = None  # The distribution that the file describes, if it does.
    without_pixi: "Manifest | None" = None  # What a pyproject.toml with pixi's tables asks of other environments.
    overrides: tuple[str, ...] = ()  # Packages whose version the project forces, whatever others ask of them.
    included: tuple[str, ...] = ()  # The other files that were looked at.
    findings: tuple[Finding, ...] = ()
    unsolved: tuple[Finding, ...] = ()  # Warnings of keys that the project's own tool solves by, and `lock` does not.
    channel_priority: str | None = None  # Where the file decides it, and not the user's conda settings.
    workspace: str | None = None  # For a member of a uv workspace: the folder of the workspace's root.

    @property
    def lists_packages(self) -> bool:
        """Whether it asks for anything but a version of Python."""
        return any(item.key != "python" or item.manager == "conda" for item in self.requirements if not item.optional)

    def choosing(self, groups: Collection[str]) -> "Manifest":
        """Return the manifest in which these extras, groups or pixi environment are required, and no others."""
        requirements = (
            replace(item, optional=not set(item.groups) & set(groups)) if item.groups else item
            for item in self.requirements
        )
        return replace(self, requirements=tuple(requirements))


def index_ties(requirements: Iterable[Requirement]) -> list[tuple[str, str]]:
    """Return an option for each package that may come from only one index."""
    return list(dict.fromkeys((INDEX_FOR, f"{item.key} {item.index}") for item in requirements if item.index))
