"""`envcheck sync`: make an environment match a lock."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock

from envcheck.base.cache import digest
from envcheck.base.errors import EnvcheckError, InstallFailed
from envcheck.base.files import listing
from envcheck.base.machine import this_platform
from envcheck.base.platforms import markers_for
from envcheck.base.report import Report, lines
from envcheck.base.values import replace
from envcheck.base.versions import pip_allows
from envcheck.base.workspace import workspace
from envcheck.check.drift.locked import misfit
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.severity import Policy
from envcheck.commands.command import command
from envcheck.commands.context import Context
from envcheck.commands.options import PathLike, chosen_groups
from envcheck.commands.sync.options import SyncOptions
from envcheck.commands.sync.report import sync_report
from envcheck.project.address_variables import AddressVariables
from envcheck.project.locks import Lock, LockedPackage, lock_python
from envcheck.project.target import layout
from envcheck.project.target.discovery import conda_environment, named_target
from envcheck.project.target.installed import Inventory
from envcheck.project.target.inventory import take_inventory
from envcheck.project.target.tools import OWNED_MARK, is_owned
from envcheck.solve.archive import is_archive
from envcheck.solve.installer import Installer
from envcheck.solve.locks.installing import lend_credentials, lock_to_install, sources_at_hand
from envcheck.solve.locks.safety import refuse_damaged_lock, refuse_harm, refuse_unsafe_folder
from envcheck.solve.locks.selection import chosen_packages, own_project
from envcheck.solve.plan import Plan, plan_for
from envcheck.solve.pypi.old_pip import is_old
from envcheck.solve.pypi.pip_settings import NO_ISOLATION, OFFLINE
from envcheck.solve.pythons import Pythons


@command(SyncOptions)
def sync(options: SyncOptions, context: Context) -> Report:
    """Create or update an environment. `python` is what a new venv is made from."""
    if options.lock and is_archive(Path(options.lock)):
        from envcheck.commands.sync.archive import sync_archive  # It loads all that `verify` needs.

        installer = Installer(_destination(options.prefix, options.name, context), options.progress)
        return sync_archive(
            Path(options.lock), installer, lambda lock: _install(lock, installer, options, context), context
        )
    chosen = lock_to_install(options.lock, context.project, context.cache)
    installer = Installer(_destination(options.prefix, options.name, context), options.progress)
    report = _install(chosen.lock, installer, options, context)
    return replace(report, sections=(*report.sections, lines(None, *chosen.why)))


def _install(locked: Lock, installer: Installer, options: SyncOptions, context: Context) -> Report:
    folder, sources = installer.prefix, sources_at_hand(locked)
    refuse_unsafe_folder(installer, locked)
    locked = lend_credentials(locked, sources, installer)
    if not options.build_isolation:
        installer.options = [*installer.options, NO_ISOLATION]
    existing = installer.inventory()
    is_outgrown = bool(existing and is_owned(folder) and _is_of_another_kind(existing, locked))
    if is_outgrown:
        existing = None
    if existing and not locked.conda:
        version = existing.target.version
    else:
        version = _new_python(locked, options.python, installer, context)
    if not locked.conda and locked.requires_python and pip_allows(locked.requires_python, version) is False:
        raise EnvcheckError(
            f"the lock is for Python {locked.requires_python}, not {version}",
            file=locked.file,
            hint="sync into a new folder, and name such a Python with --python",
        )
    markers = markers_for(this_platform(), version)
    if reason := misfit(locked, this_platform(), markers):
        raise EnvcheckError(
            f"the lock cannot be installed here: {reason}",
            file=locked.file,
            hint=f"add this platform with `envcheck lock -p {this_platform()}`",
        )
    refuse_damaged_lock(locked, sources, version)
    packages = chosen_packages(
        locked, this_platform(), markers, options.categories, chosen_groups(options.extras, options.groups)
    )
    packages += own_project(locked, packages)
    editable = (item for item in (existing.python.values() if existing else ()) if item.source and item.source.editable)
    installer.spared = [
        item.key for item in editable if item.source and layout.same_folder(item.source.url, context.project.root)
    ]
    prune = options.prune or is_owned(folder)
    with AddressVariables.named_in([locked, sources, installer.channels.settings], context.environ).hidden_in_errors():
        if is_outgrown:
            plan = plan_for(packages, None, (), (), ())
        else:
            plan = installer.plan(packages, options.reinstall)
        refuse_harm(locked, packages, plan, existing, prune=prune)
        if not options.dry_run:
            if is_outgrown or (existing and _may_stop_halfway(plan, version)):
                _rehearse(installer, packages, existing)
            with _set_aside(folder) if is_outgrown else contextlib.nullcontext():
                plan = _apply(installer, packages, prune, options.reinstall)
    left = [Reason(Why.NOT_IN_LOCK, name, {"version": plan.before[manager, name]}) for manager, name in plan.extra]
    report = sync_report(locked, folder, plan, [] if prune else Policy().rated(left), dry_run=options.dry_run)
    inventory = installer.inventory() if not options.dry_run else None
    target = inventory.target if inventory else None
    return replace(report, target=target)


def _may_stop_halfway(plan: Plan, python: str) -> bool:
    """Return whether a plan changes the environment before all is downloaded. uv alone fetches its wheels first."""
    is_one_step = all(map(_has_wheel, plan.install)) or [item.manager for item in plan.install] == ["pip"]
    return bool(plan.install) and (is_old(python) or bool(plan.extra) or not is_one_step)


def _has_wheel(package: LockedPackage) -> bool:
    return not package.source and any(file.file_name.endswith(".whl") for file in package.files)


def _rehearse(installer: Installer, packages: Sequence[LockedPackage], existing: Inventory | None) -> None:
    """Install in a scratch folder first. That downloads and builds everything while the environment still works."""
    base_python = installer.base_python
    if existing and not any(item.manager == "conda" for item in packages):
        base_python = existing.target.python
        if all(map(_has_wheel, missing := installer.plan(packages).install)):  # A build needs the other packages.
            packages = missing
    fetched = [item for item in packages if not (item.source and item.source.kind == "path")]
    with workspace() as folder:
        trial = replace(installer, prefix=folder / "env", base_python=base_python, disposable=True)
        try:
            trial.apply(fetched, prune=False)
        except InstallFailed:
            if existing is None:  # Otherwise the build may need what only the real environment has.
                raise


@contextlib.contextmanager
def _set_aside(folder: Path) -> Iterator[None]:
    """Move an environment away while a new one is made in its place, and put it back if that fails."""
    real = Path(os.path.realpath(folder))
    aside = Path(tempfile.mkdtemp(prefix=f"{real.name}.before-", dir=real.parent))
    real.rename(aside / "environment")
    real.mkdir()
    try:
        yield
    except BaseException:
        shutil.rmtree(real, ignore_errors=True)
        (aside / "environment").rename(real)
        aside.rmdir()
        raise
    shutil.rmtree(aside)


def _is_of_another_kind(existing: Inventory, lock: Lock) -> bool:
    """Return whether an environment must be made anew for a lock. A venv cannot change its Python."""
    is_venv = existing.target.kind == "venv"
    if lock.conda:
        return is_venv
    return is_venv and pip_allows(lock.requires_python or "", existing.target.version) is False


def _destination(prefix: PathLike | None, name: str | None, context: Context) -> Path:
    if prefix is not None and name is not None:
        raise EnvcheckError("--prefix and --name each name the environment", hint="give one of them")
    if prefix is None and name is None:
        prefix, name = context.project.prefix, context.project.name
    if name is not None and not (prefix := conda_environment(name)):
        raise EnvcheckError(
            f"there is no conda environment called {name}", hint="create it by its folder, with --prefix"
        )
    if prefix is None:
        raise EnvcheckError(
            "sync needs to be told which environment to write to",
            hint="give its folder, as in `envcheck sync --prefix .venv`",
        )
    return Path(os.path.abspath(prefix))


def _new_python(lock: Lock, python: PathLike | None, installer: Installer, context: Context) -> str:
    """The version of the Python that the environment will have. For a venv, this also chooses the interpreter."""
    version = lock_python(lock, this_platform())
    if lock.conda:
        return version or "3.0.0"
    pythons = Pythons(progress=installer.progress)
    if python and (choice := named_target(os.fspath(python), None, None)):
        target = take_inventory(*choice, context.cache).target
    elif found := pythons.on_path(version, lock.requires_python or ""):
        target = found
    elif version and OFFLINE not in installer.options:
        target = pythons.find(version)
    else:
        message = f"the lock is for Python {lock.requires_python}, and none is on PATH"
        raise EnvcheckError(message, file=lock.file, hint="name one with --python")
    installer.base_python = target.python
    return target.version


def _apply(installer: Installer, packages: Sequence[LockedPackage], prune: bool, reinstall: Sequence[str]) -> Plan:
    folder = installer.prefix
    is_new = not folder.exists()
    with FileLock(Path(tempfile.gettempdir(), f"envcheck-sync-{digest(os.path.realpath(folder))[:16]}.lock")):
        try:
            return installer.apply(packages, prune=prune, reinstall=reinstall)
        except BaseException:
            if is_new and listing(str(folder)) == [OWNED_MARK]:
                (folder / OWNED_MARK).unlink()
                folder.rmdir()
            raise
