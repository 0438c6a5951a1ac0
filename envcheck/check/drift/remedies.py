"""Choose the command that mends each kind of drift."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from envcheck.base.names import pypi_name
from envcheck.base.text import command_line, without_secrets
from envcheck.base.values import replace
from envcheck.project.requirements import Requirement
from envcheck.project.target.installed import CondaPackage, Distribution, Inventory
from envcheck.project.target.repair import Repair

NEW_ENVIRONMENT = "envcheck lock && envcheck sync --prefix NEW_FOLDER"


class Remedies(Struct, frozen=True, dict=True):
    """Hints for one target, given what its project asks for."""

    inventory: Inventory
    repair: Repair
    wanted: Sequence[Requirement]  # Those that apply; a lock's come last.
    channels: Sequence[str] = ()

    @cached_property
    def _by_key(self) -> dict[tuple[str, str], Requirement]:
        return {(item.manager, item.key): item for item in self.wanted if item.locked or not item.constraint}

    @cached_property
    def _limits(self) -> dict[str, list[str]]:
        """The version limits that the source files put on each pip package."""
        limits = defaultdict(list)
        for item in self.wanted:
            if item.manager == "pip" and item.version and not item.locked:
                limits[item.key].append(item.version)
        return limits

    def within_bounds(self, key: str, specifier: str = "") -> str:
        """Return a specifier joined with the project's own limits on the package."""
        return ",".join(dict.fromkeys(filter(None, [*self._limits.get(key, ()), specifier])))

    def declared(self, manager: str, key: str) -> Requirement | None:
        """Return the most exact thing that the project says about a package."""
        return self._by_key.get((manager, key))

    def meet(self, requirement: Requirement, code: str) -> str:
        """Return the command that meets a requirement."""
        in_conda = self.inventory.target.kind == "conda"
        locked = self.declared(requirement.manager, requirement.key) or requirement
        if self.repair.tool and not locked.constraint and (requirement.key != "python" or self.repair.tool != "poetry"):
            command = self.repair.restore(requirement.name if code == "source" else None)
            if requirement.category.startswith("group:"):
                flag = "--with" if self.repair.tool == "poetry" else "--group"
                command += " " + command_line([flag, requirement.category.removeprefix("group:")])
            return command
        if requirement.key == "python" and not (in_conda and requirement.manager == "conda"):
            return NEW_ENVIRONMENT
        if requirement.manager == "conda" and in_conda:
            stand_in = None
            if code == "missing":
                stand_in = self.inventory.python.get(pypi_name(requirement.name) or "")
            spec = requirement.spec
            if "[" in spec or "=>" in spec:
                if requirement.channel:
                    spec = f"{requirement.channel}::{requirement.match}"
                else:
                    spec = requirement.match
            again = requirement.key if code == "source" and requirement.locked else None
            install = self.repair.conda_install(spec, self._channels(), again=again)
            if stand_in and not stand_in.owner and stand_in.place == "environment":
                return f"{self.repair.pip_uninstall(stand_in.name)} && {install}"
            return install
        if requirement.manager == "conda":
            return self.repair.pip_install(f"{pypi_name(requirement.name)}{as_pep440(requirement.version)}")
        owner = self.owner(requirement.key)
        if owner and requirement.source is None:  # pip would overwrite it.
            return self.repair.conda_install(f"{owner.name}{requirement.version}", self._channels())
        exact = self.declared("pip", requirement.key) or requirement
        if not exact.locked:  # Several lines and constraints may each limit it.
            exact = replace(exact, version=self.within_bounds(exact.key))
        words = [word.replace("git+git://github.com/", "git+https://github.com/") for word in exact.pip_words()]
        return self.repair.pip_install(*words, again=code == "source", package=requirement.key)

    def owner(self, key: str) -> CondaPackage | None:
        """Return the conda package that holds a Python package."""
        distribution = self.inventory.python.get(key)
        if not distribution:
            return None
        return self.inventory.conda_by_name.get(distribution.owner or "")

    def restore_conda(self, package: CondaPackage, instead: str = "") -> str:
        """Return the command that puts a conda package's files back; at the version `instead`, if given."""
        spec = f"{package.name}{instead}" if instead else f"{package.name}={package.version}={package.build}"
        again = package.name if not instead else None
        return self.repair.conda_install(spec, self._channels(package), again=again)

    def restore_pip(self, distribution: Distribution) -> str:
        """Return the command that puts a pip package's files back."""
        if self.repair.tool and (locked := self.declared("pip", distribution.key)) and not locked.constraint:
            return self.repair.restore(distribution.name)
        pin = Requirement(
            distribution.name, "pip", "", "", None, f"=={distribution.version}", source=distribution.source
        )
        return self.repair.pip_install(*pin.pip_words(), again=True, package=distribution.key)

    def install(self, manager: str, name: str, spec: str) -> str:
        """Return the command that installs a package that another one needs."""
        owner = self.owner(name) if manager == "pip" else None
        if manager == "conda" or owner:
            return self.repair.conda_install(owner.name + spec[len(name) :] if owner else spec, self._channels())
        locked = self.declared("pip", name)
        if locked and locked.locked:
            by_tool = self.repair.tool and not locked.constraint
            if by_tool:
                return self.repair.restore()
            return self.repair.pip_install(*locked.pip_words(), package=name)
        return self.repair.pip_install(spec[: len(name)] + self.within_bounds(name, spec[len(name) :]), package=name)

    def _channels(self, package: CondaPackage | None = None) -> Sequence[str]:
        """The file's channels, else those that the environment came from."""
        used = [item.channel for item in ([package] if package else self.inventory.conda) if item.channel]
        return [without_secrets(channel) for channel in self.channels if "$" not in channel] or list(
            dict.fromkeys(used)
        )


def as_pep440(conda_spec: str) -> str:
    """Return a conda version spec for pip: its first alternative, with `1.2.*` made `==1.2.*`."""
    parts = conda_spec.split("|")[0].replace("(", "").replace(")", "").split(",")
    return ",".join(f"=={part}" if part[:1].isdigit() else part for part in parts)


def is_inside(path: str, folder: str) -> bool:
    """Return whether a path is the folder or lies in it."""
    return os.path.join(os.path.normpath(path), "").startswith(os.path.join(os.path.normpath(folder), ""))
