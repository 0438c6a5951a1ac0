"""Make a prefix hold a set of locked packages."""

import contextlib
import os
import shutil
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from envcheck.base.cache import Cache
from envcheck.base.errors import EnvcheckError, InstallFailed
from envcheck.base.names import canonical
from envcheck.base.progress import Progress
from envcheck.base.text import count, some
from envcheck.base.values import replace
from envcheck.base.versions import pip_allows
from envcheck.project.locks import LockedPackage
from envcheck.project.target import conda_meta, layout
from envcheck.project.target.distributions import recorded_files
from envcheck.project.target.files import changed_files
from envcheck.project.target.installed import CondaPackage, Inventory, distribution_in
from envcheck.project.target.inventory import take_inventory
from envcheck.project.target.tools import OWNED_MARK
from envcheck.solve.conda.channels import Channels
from envcheck.solve.conda.install import install_conda
from envcheck.solve.plan import Plan, changes_python, plan_for
from envcheck.solve.pypi import old_pip, pip_install
from envcheck.solve.pypi.pip_settings import Options
from envcheck.solve.venvs import create_venv

_UNFINISHED = ".envcheck-unfinished"  # Names the packages of a run that may have been cut short.


@dataclass
class Installer:
    """Installs into one prefix."""

    prefix: Path
    progress: Progress
    channels: Channels = field(default_factory=Channels)
    options: Options = ()
    base_python: str | None = None  # What a new venv is made from: an interpreter, or a version for uv to find.
    system_site: bool = False
    disposable: bool = False
    spared: Collection[str] = ()  # pip packages that stay though the lock lacks them.

    def inventory(self) -> Inventory | None:
        """Return what the prefix holds, apart from the user's own import path. None if it has no working Python."""
        python = layout.python_in(self.prefix)
        try:
            if not python:
                return None
            return take_inventory(python, "--prefix", Cache(enabled=False), isolated_environment())
        except EnvcheckError:  # A conda install that was cut short.
            return None

    @property
    def is_unfinished(self) -> bool:
        """Whether a run was cut short here."""
        return (self.prefix / _UNFINISHED).exists()

    def plan(self, packages: Sequence[LockedPackage], reinstall: Collection[str] = (), *, resume: bool = True) -> Plan:
        """Return what `apply` would do."""
        inventory = self.inventory()
        gone = changed_files(inventory, hashing=False) if inventory and not self.disposable else ()
        again = [*reinstall, *(self._unfinished() if resume else ())]
        plan = plan_for(packages, inventory, inventory.conda if inventory else self._records(), again, gone)
        return replace(plan, extra=tuple(key for key in plan.extra if key[0] == "conda" or key[1] not in self.spared))

    def apply(self, packages: Sequence[LockedPackage], *, prune: bool, reinstall: Collection[str] = ()) -> Plan:
        """Install what is missing or wrong, and with `prune` remove the rest. Returns what was found to do."""
        has_conda = any(item.manager == "conda" for item in packages)
        if not os.path.isdir(self.prefix) or not os.listdir(self.prefix):
            self.prefix.mkdir(parents=True, exist_ok=True)
            note = "envcheck created this environment, so `envcheck sync` removes from it what its lock lacks.\n"
            (self.prefix / OWNED_MARK).write_text(note)
        if not has_conda and not layout.is_conda(self.prefix) and self.inventory() is None:
            create_venv(self.prefix, self.base_python or sys.executable, system_site=self.system_site)
        self._clear_remains(packages, prune)
        first = plan = self.plan(packages, reinstall)
        # A removal takes along the files that another package shares, so the result is checked and mended.
        for _ in range(2):
            if not (plan.install or (prune and plan.extra)):
                break
            touched = [item.key for item in plan.install] + [name for _, name in plan.extra if prune]
            (self.prefix / _UNFINISHED).write_text("\n".join(dict.fromkeys([*self._unfinished(), *touched])))
            self._change(packages, plan, prune)
            if self.disposable:
                break
            after = self.plan(packages, resume=False)
            # Packages that the lock itself sets against each other are `verify`'s to report.
            if after.install:
                gone = {item.package for item in changed_files(self._working(), hashing=False)}
            else:
                gone = set()
            plan = replace(
                after, install=tuple(item for item in after.install if item.key in gone or item.key in after.damaged)
            )
        else:
            if plan.install:
                names = some(item.name for item in plan.install)
                raise InstallFailed(f"files of {names} are still missing", hint="`envcheck verify --files` lists them")
        (self.prefix / _UNFINISHED).unlink(missing_ok=True)
        return first

    def _change(self, packages: Sequence[LockedPackage], plan: Plan, prune: bool) -> None:
        conda = [item for item in packages if item.manager == "conda"]
        arriving = {canonical(item.name) for item in plan.install if item.manager == "conda"}
        wanted = {item.key for item in plan.install if item.manager == "pip"}
        if conda and (arriving or (prune and any(manager == "conda" for manager, _ in plan.extra))):
            # pip's files go while the Python that they are for is still there.
            going = [key for manager, key in plan.extra if manager == "pip" and (prune or key in arriving)]
            if changes_python(plan):
                going += [item.key for item in packages if item.manager == "pip" and ("pip", item.key) in plan.before]
            self._uninstall([*plan.intruders, *going])
            leave = [name for manager, name in plan.extra if manager == "conda"] if not prune else []
            install_conda(conda, self.prefix, self.channels, self.progress, leave=leave, reinstall=plan.damaged)
            plan = self.plan(packages, wanted - {item.key for item in conda}, resume=False)
            if plan.intruders:  # They showed only once conda's package said what it holds.
                self._uninstall(plan.intruders)
                install_conda(conda, self.prefix, self.channels, self.progress, leave=leave, reinstall=plan.damaged)
        self._uninstall([key for manager, key in plan.extra if manager == "pip" and prune])
        if missing := [item for item in plan.install if item.manager == "pip"]:
            python, version = self._python()
            with self.progress.step(f"Installing {count(len(missing), 'pip package')}"):
                if old_pip.is_old(version):
                    self._uninstall([item.key for item in missing if ("pip", item.key) in plan.before])
                again = [item.key for item in missing if self._may_seem_installed(item, plan)]
                pip_install.install(missing, python, version, self.options, again, compile_bytecode=not self.disposable)

    def _may_seem_installed(self, package: LockedPackage, plan: Plan) -> bool:
        """Return whether uv might pass a package over, though the plan has found that it must be installed."""
        before = plan.before.get(("pip", package.key))
        if package.source or package.key in plan.doubtful:
            return True
        return before is not None and pip_allows(f"=={package.version}", before) is not False

    def _clear_remains(self, packages: Sequence[LockedPackage], prune: bool) -> None:
        """An installer that is killed leaves a dist-info without METADATA or RECORD, which no installer will remove."""
        inventory = self.inventory() if not self.disposable else None
        if inventory is None:
            return
        ours = {*self._unfinished(), *(item.key for item in packages)}
        of_conda = {os.path.basename(path) for item in inventory.conda for path in item.metadata}
        for path in Path(inventory.site_packages).glob("*.dist-info"):
            is_whole = (path / "METADATA").exists() and (path / "RECORD").exists()
            if not is_whole and path.name not in of_conda and (prune or distribution_in(path.name)[0] in ours):
                for name, _, _ in recorded_files(str(path)):
                    if (file := Path(os.path.normpath(path.parent / name))).is_relative_to(
                        self.prefix
                    ) and file.is_file():
                        file.unlink()
                shutil.rmtree(path, ignore_errors=True)

    def _working(self) -> Inventory:
        inventory = self.inventory()
        if inventory is None:
            raise EnvcheckError(
                "the lock has pip packages, but no working Python to install them into",
                hint="add python to the file, and lock again",
            )
        return inventory

    def _python(self) -> tuple[Path, str]:
        target = self._working().target
        return Path(target.python), target.version

    def _uninstall(self, names: Sequence[str]) -> None:
        if names:
            pip_install.uninstall(names, *self._python(), self.options)

    def _unfinished(self) -> list[str]:
        path = self.prefix / _UNFINISHED
        return [] if not path.is_file() else path.read_text().split()

    def _records(self) -> list[CondaPackage]:
        packages = []
        for path in conda_meta.record_paths(str(self.prefix)):
            with contextlib.suppress(OSError, ValueError):
                packages.append(conda_meta.read_package(path))
        return packages


def isolated_environment() -> dict[str, str]:
    """Return the user's variables, less those that add to the import path."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"PYTHONNOUSERSITE": "1"}
