"""What installed packages need: which needs are not met, and which packages nothing needs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct
from packaging.requirements import InvalidRequirement
from packaging.requirements import Requirement as Pep508

from envcheck.base.names import PLACEHOLDERS, canonical, needed_name, pypi_name
from envcheck.base.versions import build_allows, conda_allows, conda_dependency, marker_holds, pip_allows
from envcheck.check.drift.requirements import Checker
from envcheck.project.requirements import Requirement
from envcheck.project.target.installed import CondaPackage, Distribution, Inventory

Key = tuple[str, str]  # Manager and name.

# What installers put in every environment.
ALWAYS_THERE = (
    *(("conda", name) for name in ("python", "pip", "setuptools", "wheel", "conda", "mamba")),
    *(("pip", name) for name in ("pip", "setuptools", "wheel", "distribute", "pkg-resources", "sci-envcheck")),
)
_STANDARD_LIBRARY = ("argparse", "wsgiref", "python")


class Unmet(Struct, frozen=True):
    """A need of an installed package that the environment does not meet."""

    by: Key
    version: str
    needs: Key
    spec: str
    found: str | None


class Graph:
    """The installed packages and their needs. A conda package is judged by its conda record alone."""

    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.inventory = checker.inventory
        self.needed: set[Key] = set()
        self.extras: dict[str, set[str]] = defaultdict(set)

    def require(self, roots: Iterable[tuple[Key, Iterable[str]]]) -> None:
        """Mark packages, with their extras, and all that they need."""
        queue = [(key, frozenset(extras)) for key, extras in roots]
        while queue:
            key, extras = queue.pop()
            if key not in self.needed or not extras <= self.extras[key[1]]:
                self.needed.add(key)
                self.extras[key[1]] |= extras
                queue += self._edges(key)

    def unneeded(self) -> list[Key]:
        """Return the installed packages that nothing marked needs, leaving out those that only such packages need."""
        installed = [("conda", package.name) for package in self.inventory.conda]
        installed += [
            ("pip", key)
            for key, item in self.inventory.python.items()
            if not item.owner and item.place == "environment"
        ]
        extra = [key for key in installed if key not in self.needed]
        below = {
            needed for key in extra for needed, _ in self._edges(key) if needed != key and self._owner(needed) != key
        }
        below |= {owner for key in below if (owner := self._owner(key))}
        return [key for key in extra if key not in below]

    def unmet(self) -> Iterator[Unmet]:
        """Yield each dependency that is not met. On a system Python, only the project's packages are looked at."""
        for package in self.inventory.conda:
            yield from self._unmet_conda(package)
        for key, distribution in self.inventory.python.items():
            own = self.inventory.target.kind != "system" and distribution.place == "environment"
            if own or ("pip", key) in self.needed:
                yield from self._unmet_pip(distribution)

    def needs_of(self, key: Key) -> list[Key]:
        """Return the packages of the same manager that a package needs itself."""
        return [needed for needed, _ in self._edges(key) if needed[0] == key[0]]

    def _owner(self, key: Key) -> Key | None:
        distribution = self.inventory.python.get(key[1]) if key[0] == "pip" else None
        if distribution and distribution.owner:
            return ("conda", distribution.owner)
        return None

    def _edges(self, key: Key) -> list[tuple[Key, frozenset[str]]]:
        nothing = frozenset[str]()
        if key[0] == "conda":
            package = self.inventory.conda_by_name.get(key[1])
            if package is None:
                return [(("pip", pypi_name(key[1]) or ""), nothing)]
            names = [needed_name(item) for item in package.depends]
            return [(("conda", name), nothing) for name in names] + [
                (("pip", name), nothing) for name in package.provides
            ]
        distribution = self.inventory.python.get(key[1])
        if distribution is None:
            provider = self.checker.conda_provider(key[1])
            return [] if not provider else [(("conda", provider.name), nothing)]
        edges = [(("pip", canonical(item.name)), frozenset(item.extras)) for item in self._needs(distribution)]
        edges += [(("pip", PLACEHOLDERS[name]), nothing) for (_, name), _ in edges if name in PLACEHOLDERS]
        return edges + ([(("conda", distribution.owner), nothing)] if distribution.owner else [])

    def _needs(self, distribution: Distribution) -> Iterator[Pep508]:
        extras = self.extras.get(distribution.key, ())
        for text in distribution.requires:
            for_extra = re.search(r"\bextra\s*==", text) is not None
            wanted = bool(extras) if for_extra else not distribution.owner
            if wanted and (item := _parsed(text)):
                marker = str(item.marker) if item.marker else None
                if any(marker_holds(marker, self.inventory.markers | {"extra": extra}) for extra in ("", *extras)):
                    yield item

    def _unmet_pip(self, distribution: Distribution) -> Iterator[Unmet]:
        for item in self._needs(distribution):
            name = canonical(item.name)
            found = self.inventory.python.get(name) or self.checker.conda_provider(name)
            if found is None and PLACEHOLDERS.get(name) in self.inventory.python:
                continue
            if name not in _STANDARD_LIBRARY and (
                found is None or pip_allows(str(item.specifier), found.version) is False
            ):
                owner = None
                if isinstance(found, Distribution):
                    owner = self.inventory.conda_by_name.get(found.owner or "")
                if not (
                    owner and pip_allows(str(item.specifier), owner.version) and found and found.version.startswith("0")
                ):
                    spec = f"{item.name}{item.specifier}"
                    yield Unmet(
                        ("pip", distribution.key),
                        distribution.version,
                        ("pip", name),
                        spec,
                        found.version if found else None,
                    )

    def _unmet_conda(self, package: CondaPackage) -> Iterator[Unmet]:
        for text in package.depends + package.constrains:
            parsed = conda_dependency(text)
            # conda adds pip to Python's needs by a setting, and an environment works without it.
            if parsed is None or parsed[0].startswith("__") or (package.name, parsed[0]) == ("python", "pip"):
                continue
            name, version, build = parsed
            if found := self.inventory.conda_by_name.get(name):
                if conda_allows(version, found.version) is False or not build_allows(build, found.build):
                    yield Unmet(
                        ("conda", package.name),
                        package.version,
                        ("conda", name),
                        text,
                        f"{found.version} {found.build}",
                    )
            elif text in package.depends:
                stand_in = self.inventory.python.get(pypi_name(name) or "")
                if stand_in is None or conda_allows(version, stand_in.version) is False:
                    yield Unmet(
                        ("conda", package.name),
                        package.version,
                        ("conda", name),
                        text,
                        stand_in.version if stand_in else None,
                    )


@cache
def _parsed(text: str) -> Pep508 | None:
    try:
        return Pep508(text)
    except InvalidRequirement:  # Old metadata has versions such as `>dev`. The name still counts.
        loose = re.match(r"([A-Za-z0-9][\w.-]*)[^;]*(;.*)?$", text)
        bare = loose and loose[1] + (loose[2] or "")
        return _parsed(bare) if bare and bare != text else None


def needs_on(inventory: Inventory, name: str) -> list[Requirement]:
    """Return the version limits that installed pip packages put on a package. `spec` names the one that asks."""
    limits = []
    for distribution in inventory.python.values():
        for text in () if distribution.owner else distribution.requires:
            need = _parsed(text) if canonical(text).startswith(name) else None
            marker = str(need.marker) if need and need.marker else None
            if need and need.specifier and canonical(need.name) == name and marker_holds(marker, inventory.markers):
                limits.append(Requirement(name, "pip", distribution.name, "", None, str(need.specifier)))
    return limits
