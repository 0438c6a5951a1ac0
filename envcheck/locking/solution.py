"""What a solve gives, and the limits that steer it."""

from dataclasses import dataclass, field
from functools import cached_property

from envcheck.engines.provided import Provided
from envcheck.model.faults import Stack
from envcheck.model.locks import LockedPackage
from envcheck.model.names import family, pypi_name
from envcheck.model.reasons import Reason


@dataclass(frozen=True)
class Limit:
    """One clause on a package's version, in a spelling that conda and pip share."""

    name: str  # As the catalogue has it.
    clause: str
    is_needed: bool = False  # The package must be there too, though nothing declares it.


@dataclass(frozen=True)
class Solution:
    """The packages for one platform."""

    packages: tuple[LockedPackage, ...]
    python: str
    provided: dict[str, Provided] = field(default_factory=dict)

    @cached_property
    def by_family(self) -> dict[str, LockedPackage]:
        """The packages under the names that the catalogue uses."""
        names = ((item.key if item.manager == "pip" else pypi_name(item.name), item) for item in self.packages)
        return {family(name): item for name, item in names if name}

    @cached_property
    def stack(self) -> Stack:
        versions = {name: item.version for name, item in self.by_family.items()} | {"python": self.python}
        return Stack(versions, frozenset(name for name, item in self.by_family.items() if item.manager == "conda"))


@dataclass(frozen=True)
class Held:
    """A package that is not at the version that the solver would have chosen, and why."""

    name: str
    instead_of: str | None
    version: str | None
    reason: Reason
