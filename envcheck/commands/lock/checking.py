"""`envcheck lock --check`: tell whether the locks still fit their files."""

import platform
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown
from envcheck.base.machine import this_platform
from envcheck.base.report import Report, lines
from envcheck.check.declared import lock_places, read_declared, staleness
from envcheck.check.lock_sets import set_of
from envcheck.check.reasons import Reason, Why
from envcheck.commands.context import Context
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.lock.result import LockResult, said
from envcheck.project.formats.documents import read_lock


def check_lock(paths: list[Path], options: LockOptions, context: Context) -> Report:
    """Return the report for the locks beside some files. Nothing is solved."""
    declared = read_declared(paths, with_sources=True)
    manifest, locks = declared.manifest, declared.locks
    if options.output:
        locks = (read_lock(Path(options.output)),) if Path(options.output).exists() else ()
    if manifest is None:
        hint = "name that file, and the lock with -o"
        raise EnvcheckError("--check needs the file that the lock was made from", file=shown(paths[0]), hint=hint)
    if not locks:
        facts = {"lock": shown(options.output or lock_places(paths[0], manifest)[0])}
        return Report(
            "lock",
            findings=said([Reason(Why.NO_LOCK, facts=facts, file=manifest.files[0], command="envcheck lock")], context),
        )
    paths = list(set_of(locks[0]).values())
    found = [read_lock(path) for path in paths if path.is_file()] or [locks[0]]
    reasons = [
        Reason(Why.NO_LOCK, facts={"lock": shown(path)}, file=manifest.files[0], command="envcheck lock")
        for path in paths
        if not path.is_file()
    ]
    fitting = []
    for item in found:
        wanted = [*item.platforms, *options.platforms] or [this_platform()]
        if stale := staleness(manifest, item, wanted, platform.python_version()):
            reasons.append(stale)
        else:
            fitting.append(f"{item.file} fits {', '.join(manifest.files)}")
    remarks = context.policy(scan=False).settled([*manifest.findings, *locks[0].findings], {})
    return Report(
        "lock",
        findings=(*remarks, *said(reasons, context)),
        sections=(lines(None, *fitting),),
        result=LockResult(locks[0].file, locks=[item.file for item in found]),
    )
