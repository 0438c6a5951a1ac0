"""What a lock holds, whatever its format."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from msgspec import Struct

from envcheck.base.names import canonical
from envcheck.base.report import Finding
from envcheck.project.requirements import Manager, Source

TOOLS = ("uv", "pixi", "poetry")  # The formats whose locks are another tool's to write.


class Artifact(Struct, frozen=True):
    """A file to download."""

    url: str
    sha256: str | None = None
    md5: str | None = None

    @property
    def file_name(self) -> str:
        return self.url.split("#")[0].split("?")[0].rsplit("/", 1)[-1]


@dataclass(frozen=True)
class LockedPackage:
    """One package of a lock. It applies to one platform, or wherever its marker holds."""

    name: str
    version: str  # Empty for a folder whose version shows only when it is built.
    manager: Manager
    platform: str | None = None
    marker: str | None = None
    files: tuple[Artifact, ...] = ()  # The best one first.
    source: Source | None = None
    depends: tuple[str, ...] = ()
    categories: tuple[str, ...] = ("main",)
    line: int | None = field(default=None, compare=False)
    yanked: str | None = field(default=None, compare=False)  # Why its authors have withdrawn it.

    @property
    def key(self) -> str:
        if self.manager == "conda":
            return self.name.lower()
        return canonical(self.name)

    @property
    def build(self) -> str:
        """A conda package's build string."""
        if self.manager == "conda" and self.files:
            return split_archive_name(self.files[0].file_name)[2]
        return ""

    @property
    def release(self) -> tuple[str, str, Source | None]:
        """All that tells this package from another one of its name."""
        return self.version, self.build, self.source

    @property
    def channel(self) -> str:
        """The address of a conda package's channel."""
        if self.manager == "conda" and self.files:
            return self.files[0].url.rsplit("/", 2)[0]
        return ""


class Change(Struct, frozen=True):
    """What `--relax` did to one requirement on one platform."""

    platform: str
    manager: str
    before: str  # Empty for a line that was added.
    after: str | None  # None if it was left out.
    why: str

    def __str__(self) -> str:
        if not self.before:
            return f"added {self.after}: {self.why}"
        return f"{self.before} → {self.after or 'left out'}: {self.why}"


class Provenance(Struct, frozen=True):
    """How envcheck made a lock."""

    inputs: dict[str, str] = {}  # Platform to the digest of its requirements.
    proof: dict[str, dict[str, Any]] = {}  # Platform to what was run there.
    relaxed: tuple[Change, ...] = ()
    refs: dict[str, str] = {}  # Package to the git ref that its commit came from.
    # Platform to the pip requirements that a conda package of another name meets, with their versions.
    provides: dict[str, dict[str, str]] = {}
    editable: tuple[str, ...] = ()
    indexes: tuple[tuple[str, str], ...] = ()  # The pip options that say where packages are.
    extra_channels: tuple[str, ...] = ()
    override_channels: bool = False
    as_of: str | None = None
    cuda: str | None = None
    build: str | None = None  # What --cuda has asked for: `none` or a version. Without it, `cuda` is the driver's.
    locks: dict[str, str] = {}  # For each --cuda of several, the name of its lock beside this.
    python: str | None = None
    groups: tuple[str, ...] = ()  # The extras and dependency groups that were locked too.
    glibc: str | None = None  # The oldest systems that it serves, where the user has chosen them.
    macos: str | None = None
    without_isolation: bool = False
    entries: int = 0  # How many packages the file holds.
    origin: str | None = None  # `environment` or `stack NAME`, for a lock that no file was solved for.


class Lock(Struct, frozen=True):
    """A lock in any format."""

    file: str
    format: str
    packages: tuple[LockedPackage, ...]
    platforms: tuple[str, ...] = ()  # None listed: it is for any.
    channels: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # Relative to the lock.
    environments: tuple[str, ...] = ()  # Markers, of which one must hold.
    default_groups: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()  # Every extra and dependency group that the markers may name.
    # Ways to install it that exclude each other. Each is the names for which `extra == NAME` holds in a marker.
    # The first is in force.
    variants: tuple[tuple[str, ...], ...] = ()
    requires_python: str | None = None
    provenance: Provenance | None = None
    findings: tuple[Finding, ...] = ()

    @property
    def conda(self) -> bool:
        return any(package.manager == "conda" for package in self.packages)


def split_archive_name(file_name: str) -> tuple[str, str, str]:
    """Return the name, version and build in a conda package's file name. Missing parts are empty."""
    stem = unquote(file_name).removesuffix(".conda").removesuffix(".tar.bz2")
    name, version, build = [*stem.rsplit("-", 2), "", ""][:3]
    return name, version, build


def lock_python(lock: Lock, platform: str) -> str | None:
    """Return the Python version that a lock is for, in three parts, if it names one."""
    locked = (item.version for item in lock.packages if item.name == "python" and item.platform in (platform, None))
    version = next(locked, None) or (lock.provenance.python if lock.provenance else None)
    if version and version.count(".") == 1:
        return f"{version}.0"
    return version or None
