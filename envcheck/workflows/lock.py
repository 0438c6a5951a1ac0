"""`envcheck lock`: choose among its jobs."""

import datetime
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from envcheck.formats.documents import read_lock
from envcheck.host.files import shown
from envcheck.host.machine import this_platform
from envcheck.model import platforms as known_platforms
from envcheck.model.errors import EnvcheckError
from envcheck.model.progress import SILENT, Progress
from envcheck.model.report import Finding, Report, lines
from envcheck.project.choosing import files_to_lock
from envcheck.project.declared import lock_places, read_declared, staleness
from envcheck.workflows.setting import PathLike, Setting


def lock(
    files: Sequence[PathLike] = (),
    *,
    output: PathLike | None = None,
    platforms: Sequence[str] = (),
    channels: Sequence[str] = (),
    override_channels: bool = False,
    prove: bool = True,
    check: bool = False,
    update: Sequence[str] = (),
    update_all: bool = False,
    as_of: str | None = None,
    relax: bool = False,
    from_env: bool = False,
    stack: str | None = None,
    list_stacks: bool = False,
    cuda: str | None = None,
    python: PathLike | None = None,
    prefix: PathLike | None = None,
    name: str | None = None,
    strict: bool = False,
    ignore: Sequence[str] = (),
    cache: bool = True,
    progress: Progress = SILENT,
) -> Report:
    """Resolve a known-good stack, prove it and write it; or check the lock that is there."""
    setting = Setting(python, prefix, name, strict, ignore, cache)
    jobs = [
        flag
        for flag, given in (
            ("--check", check),
            ("--from-env", from_env),
            ("--stack", stack),
            ("--list-stacks", list_stacks),
        )
        if given
    ]
    solving = [flag for flag, given in (("--update", update or update_all), ("--as-of", as_of)) if given]
    if len(jobs) > 1 or (jobs and solving):
        raise EnvcheckError(
            f"{' and '.join((jobs + solving)[:2])} cannot be used together", hint="run them one after the other"
        )
    if override_channels and not channels:
        raise EnvcheckError("--override-channels leaves no channel", hint="name one with -c")
    if cuda and not re.fullmatch(r"\d+(\.\d+)*", cuda):
        raise EnvcheckError(f"`{cuda}` is not a CUDA version", hint="write it as in --cuda 12.4")
    platforms = [known_platforms.checked(platform) for platform in platforms]
    target = Path(output) if output else None
    paths = [Path(file) for file in files]
    if from_env or stack or list_stacks:
        from envcheck.workflows import lock_ready

        if from_env:
            return setting.finished(
                lock_ready.lock_environment(paths or _files_if_any(setting), target, prove, setting, progress)
            )
        return setting.finished(
            lock_ready.lock_stack(stack, target, setting, progress) if stack else lock_ready.list_stacks(setting)
        )
    paths = paths or files_to_lock(setting.project)
    if check:
        return setting.finished(_check(paths, target, platforms))
    from envcheck.workflows.lock_job import Wishes, start_job

    wishes = Wishes(
        target, platforms, channels, override_channels, prove, update, update_all, _end_of(as_of), relax, cuda
    )
    job = start_job(paths, bool(files), wishes, setting)
    from envcheck.workflows.lock_solving import lock_sources  # Loaded while the channels arrive.

    return setting.finished(lock_sources(job, setting, progress))


def _files_if_any(setting: Setting) -> list[Path]:
    try:
        return files_to_lock(setting.project)
    except EnvcheckError:
        return []


def _end_of(date: str | None) -> datetime.datetime | None:
    """The last second of a day, in UTC."""
    if date is None:
        return None
    try:
        return datetime.datetime.combine(datetime.date.fromisoformat(date), datetime.time(23, 59, 59), datetime.UTC)
    except ValueError as error:
        raise EnvcheckError(f"`{date}` is not a date", hint="write it as in --as-of 2024-03-01") from error


def _check(paths: Sequence[Path], output: Path | None, platforms: Sequence[str]) -> Report:
    declared = read_declared(paths, with_sources=True)
    if output:
        declared = replace(declared, locks=(read_lock(output),) if output.exists() else ())
    manifest = declared.manifest
    if manifest is None:
        raise EnvcheckError(
            "--check needs the file that the lock was made from",
            file=shown(paths[0]),
            hint="name that file, and the lock with -o",
        )
    if not declared.locks:
        file = shown(output or lock_places(paths[0], manifest)[0])
        return Report(
            "lock",
            findings=(
                Finding(
                    "stale-lock", "error", f"there is no {file}", file=manifest.files[0], hint="run `envcheck lock`"
                ),
            ),
        )
    locked = declared.locks[0]
    wanted = [*locked.platforms, *platforms] or [this_platform()]
    stale = staleness(manifest, locked, wanted, ".".join(map(str, sys.version_info[:3])))
    sections = () if stale else (lines(None, f"{locked.file} fits {', '.join(manifest.files)}"),)
    return Report(
        "lock",
        findings=(*manifest.findings, *locked.findings, *filter(None, [stale])),
        sections=sections,
        data={"lock": locked.file},
    )
