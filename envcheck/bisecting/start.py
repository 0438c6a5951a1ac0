"""Set a bisection up, in a copy of the target or between two locks, and run it."""

import os
from collections.abc import Sequence
from pathlib import Path

from envcheck.bisecting.bench import Bench, Boundary
from envcheck.bisecting.commits import Commits
from envcheck.bisecting.releases import Releases
from envcheck.bisecting.two_locks import TwoLocks
from envcheck.drift.locked import applicable, misfit
from envcheck.engines.snapshot import snapshot
from envcheck.host.files import shown
from envcheck.host.machine import this_platform
from envcheck.model.errors import EnvcheckError
from envcheck.model.inventory import Inventory
from envcheck.model.locks import Lock, LockedPackage, lock_python
from envcheck.model.names import canonical
from envcheck.model.platforms import markers_for, series
from envcheck.model.text import some, suggestion
from envcheck.project.context import Context

Found = list[tuple[Boundary, Releases | Commits]]

_MOST_NARROWED = 3


def in_target(
    name: str, good: str, bad: str, inventory: Inventory, bench: Bench, folder: Path
) -> tuple[Boundary, Releases | Commits]:
    target, installed = inventory.target, inventory.by_family.get(canonical(name))
    if installed is None and name.lower() not in inventory.conda_by_name:
        raise EnvcheckError(
            f"{shown(target.prefix)} has no {name}",
            hint=suggestion(name, inventory.python) or "install it there, or name another target",
        )
    # A system Python's packages may be on no index, so the copy borrows them.
    bench.installer.base_python = target.python
    bench.installer.system_site = target.kind == "system" or any(
        item.place == "inherited" for item in inventory.distributions
    )
    base = [] if target.kind == "system" else snapshot(inventory)
    if (
        bench.command
        and os.path.dirname(os.path.abspath(bench.command[0])) == os.path.dirname(target.python)
        and os.sep in bench.command[0]
    ):
        bench.command = [os.path.basename(bench.command[0]), *bench.command[1:]]
    if installed is None or installed.owner:
        package = LockedPackage(installed.owner or "" if installed else name.lower(), "", "conda")
    else:
        package = LockedPackage(installed.key, installed.version, "pip", source=installed.source)
    return _narrow(package, good, bad, base, target.version, bench, folder)


def _narrow(
    package: LockedPackage, good: str, bad: str, base: Sequence[LockedPackage], python: str, bench: Bench, folder: Path
) -> tuple[Boundary, Releases | Commits]:
    searcher: Releases | Commits
    if package.source and package.source.kind == "vcs":
        searcher = Commits(bench, base, package, package.source, folder / f"{package.key}.git")
    else:
        searcher = Releases(bench, base, package.key, package.manager, python)
    return searcher.bisect(good, bad), searcher


def in_locks(locks: list[Lock], bench: Bench, folder: Path, context: Context) -> tuple[Found, list[str]]:
    """Return the boundary of each package in the smallest failing set, and that set in words."""
    if locks[0].conda != locks[1].conda:
        raise EnvcheckError("one lock has conda packages and the other has none", hint="give two locks of one project")
    bench.installer.base_python, python = base_python_for(locks[0], context)
    bench.installer.options = [option for lock in locks if lock.provenance for option in lock.provenance.indexes]
    return between(packages_here(locks[0], python), packages_here(locks[1], python), python, bench, folder)


def base_python_for(lock: Lock, context: Context) -> tuple[str | None, str]:
    """Return what to make a venv for a lock from, if it needs one, and the version of its Python."""
    python = lock_python(lock, this_platform()) or ""
    if lock.conda:
        return None, python
    if python and not context.named_target:
        return series(python), python
    target = context.inventory().target
    return target.python, target.version


def packages_here(lock: Lock, python: str) -> list[LockedPackage]:
    """Return what a lock installs on this machine."""
    markers = markers_for(this_platform(), lock_python(lock, this_platform()) or python)
    if reason := misfit(lock, this_platform(), markers):
        message = f"the lock cannot be installed here: {reason}"
        raise EnvcheckError(message, file=lock.file, hint="use a platform that the lock has")
    packages = applicable(lock, this_platform(), markers)
    return [item for item in packages if lock.format == "conda-lock" or "main" in item.categories]


def between(
    good: Sequence[LockedPackage], bad: Sequence[LockedPackage], python: str, bench: Bench, folder: Path
) -> tuple[Found, list[str]]:
    """Return the same for two sets of packages."""
    sides = [{(str(item.manager), item.key): item for item in side} for side in (good, bad)]
    search = TwoLocks(bench, sides[0], sides[1])
    culprits, forced = search.culprits()
    found, changes = [], []
    for key in culprits:
        old, new = search.old.get(key), search.new.get(key)
        ends = [
            item.source.commit if item.source and item.source.commit else item.version for item in (old, new) if item
        ]
        changes.append(
            f"{key[1]} {' → '.join(ends)}" if old and new else f"{key[1]} {ends[0]} is {'added' if new else 'removed'}"
        )
        if (
            old
            and new
            and ends[0] != ends[1]
            and bool(old.source) == bool(new.source)
            and len(culprits) <= _MOST_NARROWED
        ):
            try:
                found.append(_narrow(new, ends[0], ends[1], search.mixed(forced - {key}), python, bench, folder))
            except EnvcheckError as error:  # The other changes that it forced may rule out its old release.
                changes[-1] += f" (not narrowed: {error.message})"
    if along := sorted(name for key in forced - set(culprits) for name in key[1:]):
        changes.append(f"their requirements also moved {some(along, 8)}")
    return found, changes
