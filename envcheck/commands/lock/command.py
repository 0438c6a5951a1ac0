"""`envcheck lock`: solve, check, or write down what is already there.

Each job imports its own modules, so that the channels are read while the searches load.
"""

import re
from pathlib import Path

from envcheck.base import platforms
from envcheck.base.errors import EnvcheckError
from envcheck.base.processes import split_command
from envcheck.base.report import Report
from envcheck.check.lock_sets import NO_CUDA
from envcheck.check.project_files import declares_anything, files_to_lock
from envcheck.commands.command import command
from envcheck.commands.context import Context
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.lock.starting import end_of, start_job

_JOBS = ("check", "from_env", "stack", "list_stacks")
_SOLVING = (
    "update",
    "update_all",
    "as_of",
    "relax",
    "cuda",
    "channels",
    "platforms",
    "glibc",
    "macos",
    "extras",
    "groups",
)


@command(LockOptions)
def lock(options: LockOptions, context: Context) -> Report:
    """Resolve a known-good stack, prove it and write it; or check the lock that is there."""
    _refuse_nonsense(options)
    if options.list_stacks or options.stack:
        from envcheck.commands.lock.without_solving import list_stacks, lock_stack

        return lock_stack(options.stack, options, context) if options.stack else list_stacks(context)
    paths = [Path(file) for file in options.files]
    if not paths and (not options.from_env or context.project.files or declares_anything(context.project)):
        paths = files_to_lock(context.project)
    if options.from_env:
        from envcheck.commands.lock.without_solving import lock_environment

        return lock_environment(paths, options, context)
    if options.check:
        from envcheck.commands.lock.checking import check_lock

        return check_lock(paths, options, context)
    job = start_job(paths, options, context)
    from envcheck.commands.lock.new_lock import solve_and_write

    return solve_and_write(job, options, context)


def _refuse_nonsense(options: LockOptions) -> None:
    jobs = [name for name in _JOBS if getattr(options, name)]
    # A check has always taken the options that the lock was made with.
    solving = [name for name in (_SOLVING[:3] if options.check else _SOLVING) if getattr(options, name)]
    if jobs and len(jobs + solving) > 1:
        first, second = map(_flag, [*jobs, *solving][:2])
        raise EnvcheckError(f"{first} and {second} cannot be used together", hint="leave one of them out")
    if options.override_channels and not options.channels:
        raise EnvcheckError("--override-channels leaves no channel", hint="name one with -c")
    versions = [("cuda", "12.4", version) for version in options.cuda or () if version != NO_CUDA]
    for flag, example, version in [*versions, ("glibc", "2.34", options.glibc), ("macos", "14.0", options.macos)]:
        if version and not re.fullmatch(r"\d+(\.\d+)*", version):
            raise EnvcheckError(f"`{version}` is not a version", hint=f"write it as in --{flag} {example}")
    for name in options.platforms:
        platforms.checked(name)
    if (
        options.prove_with is not None
        and split_command(options.prove_with, "--prove-with", "python main.py")
        and (jobs or not options.prove)
    ):
        raise EnvcheckError("--prove-with needs a lock that is solved and proved", hint="leave out the other flag")
    end_of(options.as_of)


def _flag(keyword: str) -> str:
    """Return the flag for a keyword. One that is repeated, such as `--platform`, is singular."""
    if keyword not in ("macos", "list_stacks"):
        keyword = keyword.removesuffix("s")
    return "--" + keyword.replace("_", "-")
