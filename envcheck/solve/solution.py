"""What a solve gives, and the limits that steer it."""

import datetime
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from envcheck.base.faults import Stack
from envcheck.base.names import family, pypi_name
from envcheck.base.platforms import series
from envcheck.check.reasons import Reason
from envcheck.project.locks import LockedPackage
from envcheck.project.requirements import Requirement


class Limit(Struct, frozen=True):
    """One clause on a package's version, in a spelling that conda and pip share."""

    name: str  # As the catalogue has it.
    clause: str
    is_needed: bool = False  # The package must be there too, though nothing declares it.


class SolveRequest(Struct, frozen=True):
    """One question to a solver. Where a field is None, the solver's own setting holds."""

    requirements: tuple[Requirement, ...]
    limits: tuple[Limit, ...] = ()
    conda_only: bool = False
    day: datetime.datetime | None = None  # Only releases from before then count.
    python: str | None = None  # For a stack of PyPI packages only.
    keep: tuple[LockedPackage, ...] | None = None  # These stay where they can.
    present: tuple[tuple[str, str], ...] = ()  # Names and versions that are there already, and are on no index.
    wheels_only: tuple[str, ...] = ()
    lowest: bool = False  # Take the oldest releases that meet the requirements.
    platform: str | None = None
    on_newest_system: bool = False  # Ask what the newest glibc or macOS would get. The answer names no files.
    with_any_driver: bool = False  # The same, for the newest NVIDIA driver.
    takes_names_as_written: bool = False  # Do not mend a package's need for a placeholder, such as sklearn.


class Provided(Struct, frozen=True):
    """A distribution that conda installs."""

    version: str
    by: str


@dataclass(frozen=True)
class Solution:
    """The packages for one platform."""

    packages: tuple[LockedPackage, ...]
    python: str
    provided: dict[str, Provided] = field(default_factory=dict, compare=False)
    added: tuple[str, ...] = ()  # The packages that nothing declares, and that a limit has asked for.

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """What makes two solutions the same stack, wherever their files come from."""
        releases = frozenset((item.manager, item.key, item.release) for item in self.packages)
        return series(self.python), releases, self.added

    @property
    def is_conda(self) -> bool:
        return any(item.manager == "conda" for item in self.packages)

    @cached_property
    def by_family(self) -> dict[str, LockedPackage]:
        """The packages under the names that the catalogue uses."""
        names = ((item.key if item.manager == "pip" else pypi_name(item.name), item) for item in self.packages)
        return {family(name): item for name, item in names if name}

    @property
    def versions(self) -> dict[str, str]:
        """The version of each package that has one, Python included, under the name that the catalogue uses."""
        return self.stack.versions

    @cached_property
    def stack(self) -> Stack:
        versions = {name: item.version for name, item in self.by_family.items() if item.version}
        versions["python"] = self.python
        return Stack(versions, frozenset(name for name, item in self.by_family.items() if item.manager == "conda"))


class Held(Struct, frozen=True):
    """A package that is not at the version that the solver would have chosen, and why."""

    name: str
    instead_of: str | None
    version: str | None
    reason: Reason
