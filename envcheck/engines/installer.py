"""Make a prefix hold a set of locked packages."""

import contextlib
import os
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from envcheck.drift.sources import same_source
from envcheck.drift.versions import pip_allows
from envcheck.engines import old_pip, pip_install
from envcheck.engines.channels import Channels
from envcheck.engines.conda_install import install_conda
from envcheck.engines.pip_settings import Options
from envcheck.engines.uv import failure, uv
from envcheck.host import processes
from envcheck.host.cache import Cache
from envcheck.host.files import scratch
from envcheck.model.errors import EnvcheckError
from envcheck.model.inventory import CondaPackage, Distribution, Inventory, distribution_in
from envcheck.model.locks import LockedPackage
from envcheck.model.names import canonical, needed_name
from envcheck.model.progress import Progress
from envcheck.target import conda_meta, layout
from envcheck.target.inventory import take_inventory
from envcheck.target.tools import OWNED_MARK

_UNFINISHED = ".envcheck-unfinished"  # The pip packages of a run that may have been cut short.
_SEEDS = ("pip", "setuptools", "wheel")


@dataclass(frozen=True)
class Plan:
    """What stands between a prefix and a lock."""

    install: tuple[LockedPackage, ...]
    before: dict[tuple[str, str], str]  # The versions that are there now.
    extra: tuple[tuple[str, str], ...]
    intruders: tuple[str, ...]  # pip's copies of what conda must provide.
    damaged: tuple[str, ...]  # Conda packages whose files must be put back.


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

    def inventory(self) -> Inventory | None:
        """What the prefix holds, apart from the user's own import path. None if it has no working Python."""
        python = layout.python_in(self.prefix)
        try:
            return take_inventory(python, "--prefix", Cache(enabled=False), isolated_environment()) if python else None
        except EnvcheckError:  # A conda install that was cut short.
            return None

    def plan(self, packages: Sequence[LockedPackage], reinstall: Collection[str] = ()) -> Plan:
        """What `apply` would do."""
        inventory = self.inventory()
        conda = {item.name: item for item in (inventory.conda if inventory else self._records())}
        pip = {
            item.key: item
            for item in reversed(inventory.distributions if inventory else ())
            if not item.owner and item.place == "environment"
        }
        locked = {(item.manager, item.key) for item in packages}
        has_conda = any(item.manager == "conda" for item in packages)
        provided = {
            name: item.name for item in conda.values() for name in item.provides if ("conda", item.name) in locked
        }
        displaced = [
            name
            for name, its in (inventory.displaced if inventory else ())
            if ("conda", name) in locked and ("pip", its) not in locked
        ]
        intruders = [key for key in pip if key in provided and ("pip", key) not in locked]
        damaged = {
            *displaced,
            *(provided[key] for key in intruders),
            *(name for name in reinstall if ("conda", name) in locked),
        }
        again = {
            *map(canonical, reinstall),
            *self._unfinished(),
            *(distribution_in(path)[0] for path, _ in (inventory.unreadable if inventory else ())),
        }
        again |= {name for clash in (inventory.clashes if inventory else ()) for name in clash.names}
        install = [
            item
            for item in packages
            if (
                item.key in damaged or not _same_conda(item, conda.get(item.key))
                if item.manager == "conda"
                else item.key in again
                or not _same_pip(
                    item, pip.get(item.key) or (inventory.python.get(item.key) if inventory and not has_conda else None)
                )
            )
        ]
        extra = [("conda", name) for name in conda if has_conda and ("conda", name) not in locked]
        seeded = {
            canonical(needed_name(need))
            for name in _SEEDS
            if name in pip
            for need in pip[name].requires
            if ";" not in need
        }
        extra += [
            ("pip", key) for key in pip if ("pip", key) not in locked and key not in (*intruders, *_SEEDS, *seeded)
        ]
        before = {("conda", name): item.version for name, item in conda.items()} | {
            ("pip", key): item.version for key, item in pip.items()
        }
        return Plan(tuple(install), before, tuple(extra), tuple(intruders), tuple(sorted(damaged)))

    def apply(self, packages: Sequence[LockedPackage], *, prune: bool, reinstall: Collection[str] = ()) -> Plan:
        """Install what is missing or wrong, and with `prune` remove the rest. Returns what was found to do."""
        conda = [item for item in packages if item.manager == "conda"]
        if not os.path.isdir(self.prefix) or not os.listdir(self.prefix):
            self.prefix.mkdir(parents=True, exist_ok=True)
            (self.prefix / OWNED_MARK).write_text(
                "envcheck created this environment, so `envcheck sync` removes from it what its lock lacks.\n"
            )
        if not conda and not layout.is_conda(self.prefix) and self.inventory() is None:
            self._create_venv()
        first = plan = self.plan(packages, reinstall)
        if conda and (
            any(item.manager == "conda" for item in plan.install)
            or (prune and any(manager == "conda" for manager, _ in plan.extra))
        ):
            # pip's files go while the Python that they are for is still there.
            arriving = {canonical(item.name) for item in plan.install if item.manager == "conda"}
            self._uninstall(
                [
                    *plan.intruders,
                    *(key for manager, key in plan.extra if manager == "pip" and (prune or key in arriving)),
                ]
            )
            leave = [] if prune else [name for manager, name in plan.extra if manager == "conda"]
            install_conda(conda, self.prefix, self.channels, self.progress, leave=leave, reinstall=plan.damaged)
            plan = self.plan(packages, [name for name in reinstall if name not in plan.damaged])
            if plan.intruders:  # They showed only once conda's package said what it holds.
                self._uninstall(plan.intruders)
                install_conda(conda, self.prefix, self.channels, self.progress, leave=leave, reinstall=plan.damaged)
        self._uninstall([key for manager, key in plan.extra if manager == "pip" and prune])
        if wanted := [item for item in plan.install if item.manager == "pip"]:
            python, version = self._python()
            (self.prefix / _UNFINISHED).write_text("\n".join(item.key for item in wanted))
            with self.progress.step(f"Installing {len(wanted)} pip package{'s' * (len(wanted) > 1)}"):
                if old_pip.is_old(version):
                    self._uninstall([item.key for item in wanted if ("pip", item.key) in plan.before])
                pip_install.install(wanted, python, version, self.options, compile_bytecode=not self.disposable)
        (self.prefix / _UNFINISHED).unlink(missing_ok=True)
        return first

    def _python(self) -> tuple[Path, str]:
        inventory = self.inventory()
        if inventory is None:
            raise EnvcheckError(
                "the lock has pip packages, but no working Python to install them into",
                hint="add python to the file, and lock again",
            )
        return Path(inventory.target.python), inventory.target.version

    def _uninstall(self, names: Sequence[str]) -> None:
        if names:
            pip_install.uninstall(names, *self._python())

    def _unfinished(self) -> list[str]:
        path = self.prefix / _UNFINISHED
        return path.read_text().split() if path.is_file() else []

    def _records(self) -> list[CondaPackage]:
        packages = []
        for path in conda_meta.record_paths(str(self.prefix)):
            with contextlib.suppress(OSError, ValueError):
                packages.append(conda_meta.read_package(path))
        return packages

    def _create_venv(self) -> None:
        base = self.base_python or sys.executable
        site = ["--system-site-packages"] * self.system_site
        if os.path.isfile(base) and old_pip.is_old(take_inventory(Path(base), "", Cache(enabled=False)).target.version):
            with scratch() as folder:  # The last virtualenv that makes environments for Python 2.7.
                uv(
                    ["pip", "install", f"--python={sys.executable}", f"--target={folder}", "virtualenv==20.21.1"],
                    what="fetch virtualenv",
                )
                argv = [
                    sys.executable,
                    "-m",
                    "virtualenv",
                    f"--python={base}",
                    f"--app-data={folder / 'data'}",
                    "--no-periodic-update",
                    *site,
                    str(self.prefix),
                ]
                finished = processes.run(argv, env=dict(os.environ, PYTHONPATH=str(folder)))
            if finished.status != 0:
                raise failure(finished, "create the virtualenv")
            # virtualenv copies the executable, and conda's finds its library by a relative path.
            for library in Path(base).resolve().parent.parent.glob("lib/libpython2*.so*"):
                if not os.path.lexists(self.prefix / "lib" / library.name):
                    (self.prefix / "lib" / library.name).symlink_to(library)
            return
        try:
            uv(
                ["venv", "--allow-existing", "--no-project", f"--python={base}", *site, str(self.prefix)],
                what="create the venv",
            )
        except EnvcheckError as error:
            raise EnvcheckError(
                f"cannot create a venv for Python {base}", detail=error.detail, hint="name such a Python with --python"
            ) from error


def isolated_environment() -> dict[str, str]:
    """The user's variables, less those that add to the import path."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"PYTHONNOUSERSITE": "1"}


def _same_conda(locked: LockedPackage, installed: CondaPackage | None) -> bool:
    if installed is None or (installed.version, installed.build) != (locked.version, locked.build):
        return False
    file = locked.files[0]
    pairs = ((file.sha256, installed.sha256), (file.md5, installed.md5))
    return next((wanted == found for wanted, found in pairs if wanted and found), True)


def _same_pip(locked: LockedPackage, installed: Distribution | None) -> bool:
    if installed is None:
        return False
    if locked.source:
        return bool(same_source(locked.source, installed.source, {}))
    return bool(pip_allows(f"=={locked.version}", installed.version)) and (
        installed.source is None or installed.source.kind == "url"
    )
