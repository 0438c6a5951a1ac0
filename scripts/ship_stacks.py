"""Lock and prove the stacks in `lockfiles/`, and store each without any registry's address.

Usage: python scripts/ship_stacks.py [NAME...]
"""

import contextlib
import shutil
import sys
from pathlib import Path

import envcheck
from envcheck.base.files import scratch, write_text
from envcheck.base.values import replace
from envcheck.output.printing import print_report
from envcheck.project.formats.conda_lock import write_conda_lock
from envcheck.project.formats.documents import read_lock
from envcheck.project.locks import LockedPackage

LOCKFILES = Path(__file__).resolve().parent.parent / "lockfiles"


def without_host(package: LockedPackage) -> LockedPackage:
    """A conda file as CHANNEL/PLATFORM/NAME, and a PyPI file as its name."""
    kept = 3 if package.manager == "conda" else 1
    return replace(
        package, files=tuple(replace(file, url="/".join(file.url.split("/")[-kept:])) for file in package.files)
    )


def ship(folder: Path) -> bool:
    """Replace one stack, if it proves."""
    with scratch() as work, contextlib.chdir(work):
        shutil.copy(folder / "environment.yml", work)
        report = envcheck.lock()
        print_report(report, "text", 0)
        if report.ok:
            lock = read_lock(work / "conda-lock.yml")
            lock = replace(lock, packages=tuple(map(without_host, lock.packages)))
            write_text(folder / "stack.yml", write_conda_lock(lock, folder))
    return report.ok


if __name__ == "__main__":
    names = sys.argv[1:] or [path.parent.name for path in sorted(LOCKFILES.glob("*/environment.yml"))]
    failed = [name for name in names if not ship(LOCKFILES / name)]
    sys.exit(f"not shipped: {', '.join(failed)}" if failed else 0)
