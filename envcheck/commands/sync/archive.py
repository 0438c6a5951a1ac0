"""`envcheck sync FILE` for an archive: check it, install it with no network, and verify the result."""

import shutil
from collections.abc import Callable
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown
from envcheck.base.machine import this_platform
from envcheck.base.platforms import series
from envcheck.base.report import Report, lines
from envcheck.base.text import command_line
from envcheck.base.usage import Usage
from envcheck.base.values import replace
from envcheck.base.workspace import workspace
from envcheck.check.declared import Declared
from envcheck.check.probing.observing import observe
from envcheck.check.verdict.judge import judge
from envcheck.check.verdict.wording import worded
from envcheck.commands.context import Context
from envcheck.commands.sync.unpacked import checked_lock, packages_in
from envcheck.project.locks import Lock, Provenance
from envcheck.solve.archive import ArchiveContents, checked_contents, unpack
from envcheck.solve.installer import Installer
from envcheck.solve.pypi.pip_settings import OFFLINE

_RECORDS = "envcheck-records"


def sync_archive(path: Path, installer: Installer, install: Callable[[Lock], Report], context: Context) -> Report:
    """`install` makes the environment match a lock, as for any other."""
    contents = checked_contents(path, installer.progress)
    if contents.platform != this_platform():
        message = f"the archive is for {contents.platform}, and this machine is {this_platform()}"
        raise EnvcheckError(message, file=shown(path), hint=f"pack it with -p {this_platform()}")
    with workspace() as folder:
        unpack(path, contents, folder)
        checked_lock(contents, folder, shown(path))
        places = [("--find-links", str(folder / name)) for name in ("wheels", "tools") if (folder / name).is_dir()]
        installer.options = [("--no-index", ""), OFFLINE, *places]
        lock = Lock(
            shown(path),
            "conda-lock",
            tuple(packages_in(contents, folder)),
            (contents.platform,),
            requires_python=f"=={series(contents.python)}.*",
            provenance=Provenance(python=series(contents.python)),
        )
        report = install(lock)
        if report.target is None:
            return report
        if contents.records:
            shutil.copytree(folder / "records", installer.prefix / _RECORDS, dirs_exist_ok=True)
    verified = _verified(lock, installer, context)
    closing = lines(
        "to compare with what the programs gave, run in the project's folder", *_comparisons(contents, installer.prefix)
    )
    findings = (*report.findings, *verified.findings)
    return replace(
        verified, findings=findings, sections=report.sections, closing=(closing, *report.closing), result=report.result
    )


def _verified(lock: Lock, installer: Installer, context: Context) -> Report:
    """Run the probes, since this machine's processor and C library are new to the stack. No code is scanned."""
    inventory = installer.inventory()
    assert inventory is not None
    policy = replace(context.policy(scan=False), usage=Usage())
    case = replace(
        context.case(probes=False), policy=policy, catalog=context.catalog, faults=tuple(context.catalog.values())
    )
    case = replace(case, declared=Declared(None, (lock,), stale=(None,)), asks_code=True)
    observation = observe(context.runner(inventory), case.request(inventory))
    return worded("sync", judge(case, observation), observation)


def _comparisons(contents: ArchiveContents, prefix: Path) -> list[str]:
    records = {name: shown(prefix / _RECORDS / Path(file).name) for name, file in contents.records.items()}
    return [command_line(["envcheck", "compare", file, shown(prefix), "--", name]) for name, file in records.items()]
