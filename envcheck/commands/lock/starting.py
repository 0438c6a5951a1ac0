"""Turn the options of `envcheck lock` into a job, and start fetching the channels for it."""

import datetime
import re
from collections.abc import Sequence
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.machine import this_platform
from envcheck.base.text import suggestion
from envcheck.base.values import replace
from envcheck.check.builds import CUDA, Build, line_asking_for_cuda
from envcheck.check.drift.staleness import for_platform
from envcheck.check.lock_sets import NO_CUDA
from envcheck.check.probing.gpu_facts import driver_cuda
from envcheck.commands.context import Context
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.options import chosen_groups
from envcheck.project.address_variables import AddressVariables
from envcheck.project.locks import TOOLS, Lock, Provenance
from envcheck.project.requirements import Manifest
from envcheck.solve.conda.channels import Channels
from envcheck.solve.conda.solver import CondaSolver
from envcheck.solve.locks.inputs import existing_lock, lock_inputs
from envcheck.solve.locks.job import Job
from envcheck.solve.locks.output import output_format
from envcheck.solve.pypi.pip_settings import NO_ISOLATION
from envcheck.solve.system import System


def start_job(paths: Sequence[Path], options: LockOptions, context: Context) -> Job:
    """Read the files. The channels arrive in the background. With no file, the lock is all that the project has."""
    if not paths:
        path = context.project.find(["conda-lock.yml", "pylock.toml"]) or context.project.folders[0] / "pylock.toml"
        lock = existing_lock(path)
        bare = Manifest(("the code",), conda=bool(lock and lock.conda), channels=lock.channels if lock else ())
        return job_for(bare, (), path, lock, options, context)
    output = Path(options.output) if options.output else None
    paths, manifest, path, earlier = lock_inputs(paths, output, are_named=bool(options.files), force=options.force)
    if not manifest.requirements:
        raise EnvcheckError("the file lists nothing to lock", file=manifest.files[0], hint="name the file that does")
    job = job_for(manifest, paths, path, earlier, options, context)
    return replace(job, managed=earlier if earlier and earlier.format in TOOLS and not output else None)


def job_for(
    manifest: Manifest, paths: Sequence[Path], path: Path, earlier: Lock | None, options: LockOptions, context: Context
) -> Job:
    """Return the job of locking a manifest into a file."""
    before = (earlier and earlier.provenance) or Provenance()
    wanted = options.platforms or manifest.platforms or (earlier and earlier.platforms) or [this_platform()]
    platforms = list(dict.fromkeys(wanted))
    form = output_format(path, conda=manifest.conda, platforms=platforms)

    groups = chosen_groups(options.extras, options.groups) or before.groups
    manifest = _with_groups(manifest, groups)
    if (not options.build_isolation or before.without_isolation) and NO_ISOLATION not in manifest.pip_options:
        manifest = replace(manifest, pip_options=(*manifest.pip_options, NO_ISOLATION))
    extra_channels, override_channels = options.channels, options.override_channels
    if not extra_channels:
        extra_channels, override_channels = before.extra_channels, before.override_channels

    system, as_of = _system(options, before, manifest, context), end_of(options.as_of)
    solver = None
    if manifest.conda:
        channels = Channels()
        channels.settings.priority = manifest.channel_priority or channels.settings.priority
        names = [*extra_channels, *([] if override_channels else _usual_channels(manifest, channels))]
        names = [name for name in dict.fromkeys(names) if name != "nodefaults"]
        solver = CondaSolver(names, channels, system=system, as_of=as_of, cache=context.cache)
        lines = for_platform(manifest.requirements, platforms[0])
        specs = [line.match for line in lines if line.match and not line.constraint]
        refresh = options.refresh or options.update_all or bool(options.update)
        solver.start_fetching(specs, platforms[0], refresh=refresh)
    return Job(
        case=context.case(),
        sources=paths,
        manifest=manifest,
        path=path,
        form=form,
        earlier=earlier,
        before=before,
        managed=None,
        platforms=platforms,
        extra_channels=extra_channels,
        override_channels=override_channels,
        as_of=as_of,
        solver=solver,
        secrets=AddressVariables.named_in(
            [manifest, extra_channels, solver and solver.channels.settings], context.environ
        ),
        system=system,
        groups=groups,
        update=options.update,
        update_all=options.update_all,
        refresh=options.refresh,
        relax=options.relax,
        prove=options.prove,
        command=options.prove_with,
        locks=before.locks,
    )


def end_of(date: str | None) -> datetime.datetime | None:
    """Return the last second of a day, in UTC, or the moment some days or weeks ago."""
    if date is None:
        return None
    try:
        if ago := re.fullmatch(r"(\d+) ?([dw])", date):
            days = int(ago[1]) * {"d": 1, "w": 7}[ago[2]]
            return datetime.datetime.now(datetime.UTC) - datetime.timedelta(days)
        return datetime.datetime.combine(datetime.date.fromisoformat(date), datetime.time(23, 59, 59), datetime.UTC)
    except (ValueError, OverflowError) as error:
        hint = "write it as in --as-of 2024-03-01, or --as-of 7d"
        raise EnvcheckError(f"`{date}` is not a date", hint=hint) from error


def _system(options: LockOptions, before: Provenance, manifest: Manifest, context: Context) -> System:
    glibc = options.glibc or context.environ.get("CONDA_OVERRIDE_GLIBC") or before.glibc
    macos = options.macos or context.environ.get("CONDA_OVERRIDE_OSX") or before.macos
    asked = next(iter(options.cuda or ()), before.build)
    if asked:
        cuda = None if asked == NO_CUDA else asked
        return System(glibc, macos, cuda, Build(cuda))
    cuda = before.cuda
    if not cuda and context.project.device != "cpu":
        cuda = driver_cuda(context.cache)
    line = None if options.takes_any_build else line_asking_for_cuda(manifest.requirements)
    return System(glibc, macos, cuda, CUDA if line else None, line)


def _usual_channels(manifest: Manifest, channels: Channels) -> list[str]:
    """Return the file's channels, then those of conda's settings, then those that single lines name."""
    names = list(manifest.channels)
    if not (manifest.only_own_channels and names):
        names += channels.settings.channels
    return [*(names or ["conda-forge"]), *(item.channel for item in manifest.requirements if item.channel)]


def _with_groups(manifest: Manifest, groups: tuple[str, ...]) -> Manifest:
    if not groups:
        return manifest
    known = {group for item in manifest.requirements for group in item.groups}
    for group in sorted(set(groups) - known):
        kind, _, name = group.partition(":")
        message = f"the project has no {kind} called {name} that lists a package"
        hint = suggestion(name, (item.partition(":")[2] for item in known)) or "check its name in pyproject.toml"
        raise EnvcheckError(message, file=manifest.files[0], hint=hint)
    return manifest.choosing(groups)
