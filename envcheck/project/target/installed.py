"""What an environment holds."""

from functools import cached_property
from typing import Literal

from msgspec import Struct

from envcheck.base.faults import Fault, Stack
from envcheck.base.names import canonical, family, pypi_name
from envcheck.base.report import Target
from envcheck.project.requirements import Source

Place = Literal["environment", "pythonpath", "user-site", "inherited", "project"]


class CondaPackage(Struct, frozen=True, dict=True):
    """A record in `conda-meta`."""

    name: str
    version: str
    build: str
    build_number: int
    channel: str
    subdir: str
    url: str
    md5: str | None
    sha256: str | None
    depends: tuple[str, ...]
    constrains: tuple[str, ...] = ()
    metadata: tuple[str, ...] = ()  # The dist-info and egg-info paths that it installed, relative to the prefix.
    modules: tuple[str, ...] = ()
    record: str = ""

    @cached_property
    def provides(self) -> tuple[str, ...]:
        """The PyPI names of the distributions in it."""
        return tuple(distribution_in(path)[0] for path in self.metadata)


class Distribution(Struct, frozen=True):
    """A set of Python package metadata on the import path."""

    name: str
    version: str
    path: str
    place: Place
    requires: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    source: Source | None = None
    owner: str | None = None  # The conda package that installed it.

    @property
    def key(self) -> str:
        return canonical(self.name)

    @property
    def main_module(self) -> str | None:
        """The module that stands for the package, where that is clear."""
        public = [module for module in self.modules if not module.startswith("_")]
        named = [module for module in public if canonical(module) in (self.key, family(self.key))]
        if named:
            return named[0]
        if len(public) != 1:
            return None
        return public[0]


class LooseModule(Struct, frozen=True):
    """A module in a folder that comes before the environment on the import path."""

    name: str
    path: str
    place: Place


class Clash(Struct, frozen=True):
    """Distributions that each wrote different contents to the same files."""

    module: str
    names: tuple[str, ...]


class Inventory(Struct, frozen=True, dict=True):
    """Everything known about a target without importing from it."""

    target: Target
    platform: str
    markers: dict[str, str]
    conda: tuple[CondaPackage, ...] = ()
    distributions: tuple[Distribution, ...] = ()  # In import order.
    loose: tuple[LooseModule, ...] = ()
    clashes: tuple[Clash, ...] = ()
    unreadable: tuple[tuple[str, str], ...] = ()  # Path and reason.
    displaced: tuple[tuple[str, str], ...] = ()  # A conda package, and the PyPI name of its metadata that is gone.
    variables: tuple[tuple[str, str], ...] = ()  # Those that conda sets on activation, with a digest of each value.
    site_packages: str = ""
    fingerprint: str = ""

    @cached_property
    def python(self) -> dict[str, Distribution]:
        """The distribution that is in effect for each PyPI name."""
        return {distribution.key: distribution for distribution in reversed(self.distributions)}

    def lacks(self, probe: Fault) -> str | None:
        """Return the first package that a probe needs and that is not here."""
        return next((name for name in (probe.package, *probe.needs) if name not in self.stack.versions), None)

    @cached_property
    def conda_by_name(self) -> dict[str, CondaPackage]:
        return {package.name: package for package in self.conda}

    @cached_property
    def by_family(self) -> dict[str, Distribution]:
        """The same as `python`, under the names that the catalogue uses."""
        return {family(key): distribution for key, distribution in self.python.items()} | self.python

    @cached_property
    def stack(self) -> Stack:
        """The versions that fault ranges are compared with. A module with no metadata has an empty version."""
        versions = {canonical(module.name): "" for module in self.loose}
        versions |= dict(distribution_in(path) for path, _ in self.unreadable if path.endswith("-info"))
        from_conda = {name for name, distribution in self.by_family.items() if distribution.owner}
        for package in self.conda:
            name = pypi_name(package.name)
            if name and package.modules and not package.metadata and name not in self.by_family:
                versions[name] = package.version
                from_conda.add(name)
        versions |= {name: distribution.version for name, distribution in self.by_family.items()}
        return Stack(versions | {"python": self.target.version}, frozenset(from_conda))


def distribution_in(metadata_path: str) -> tuple[str, str]:
    """Return the canonical name and the version that the name of a dist-info or egg-info tells."""
    parts = metadata_path.replace("\\", "/").rsplit("/", 1)[-1].rsplit(".", 1)[0].split("-")
    cut = next((index for index, part in enumerate(parts) if index and part[:1].isdigit()), len(parts))
    return canonical("-".join(parts[:cut])), parts[cut] if cut < len(parts) else ""
