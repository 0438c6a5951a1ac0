"""What `envcheck sync` says."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from envcheck.base.files import shown
from envcheck.base.report import Report, lines
from envcheck.base.text import count
from envcheck.check.reasons import Reason
from envcheck.check.verdict.wording import finding_for
from envcheck.project.locks import Lock, LockedPackage
from envcheck.solve.plan import Plan


class SyncResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    dry_run: bool
    installed: Sequence[str]
    removed: Sequence[str]
    lock: str


def sync_report(lock: Lock, folder: Path, plan: Plan, left: Sequence[Reason], *, dry_run: bool) -> Report:
    """Return what was installed and removed. `left` has the packages that the lock lacks and that stay."""

    def row(item: LockedPackage) -> str:
        before = plan.before.get((item.manager, item.key), item.version)
        if before == item.version or not item.version:
            return f"{item.name} {item.version}"
        return f"{item.name} {before} → {item.version}"

    removed = [name for _, name in plan.extra] if not left else []
    if dry_run:
        done, gone = ("to install", "to remove")
    else:
        done, gone = ("installed", "removed")
    summary = f"{shown(folder)}: {count(len(plan.install), 'package')} {done}, {len(removed)} {gone}"
    sections = (
        lines("would install" if dry_run else done, *(map(row, plan.install) if dry_run or plan.before else ())),
        lines("would remove" if dry_run else gone, *removed),
        lines(None, summary if plan.install or removed else f"{shown(folder)} already matches {lock.file}"),
    )
    result = SyncResult(dry_run, [item.name for item in plan.install], removed, lock.file)
    return Report("sync", findings=(*lock.findings, *map(finding_for, left)), sections=sections, result=result)
