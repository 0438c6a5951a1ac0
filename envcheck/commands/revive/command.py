"""`envcheck revive`: from a folder of old code to an environment in which it runs and gives its published numbers."""

import contextlib
import datetime
import math
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from envcheck.base.errors import CouldNotTell, EnvcheckError, GaveUp, InstallFailed, NoSolution, OutOfTrials
from envcheck.base.files import listing, shown, stamps
from envcheck.base.machine import this_platform
from envcheck.base.names import conda_name
from envcheck.base.report import Report
from envcheck.base.text import command_line, short_digest, without_folders, without_secrets
from envcheck.base.usage import Usage
from envcheck.base.values import replace
from envcheck.check.catalog.history import ShippedHistories
from envcheck.check.verdict.names import is_side_code
from envcheck.commands.command import command
from envcheck.commands.context import Context
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.lock.platform import Locked
from envcheck.commands.lock.starting import end_of, job_for, start_job
from envcheck.commands.programs import programs_for
from envcheck.commands.revive.dating import dating_of
from envcheck.commands.revive.days import DayTried
from envcheck.commands.revive.goal import NOT_BUILT_HERE, NOT_REVIVED, RevivalGoal
from envcheck.commands.revive.lock import revived_lock
from envcheck.commands.revive.old_project import (
    declared_files,
    editable_install,
    entry_points,
    forgotten_imports,
    own_modules,
    own_package,
    reached_files,
    told_to_install,
)
from envcheck.commands.revive.options import ReviveOptions
from envcheck.commands.revive.report import kept_report, revive_report
from envcheck.commands.revive.search import Revived, revive_project
from envcheck.commands.sessions import sandbox_for, telling_what_is_known, trials_so_far
from envcheck.commands.sync.command import sync
from envcheck.project.formats.relaxed import TO_CONDA, changed_to, in_conda
from envcheck.project.locks import Change
from envcheck.project.project import Program
from envcheck.project.target.tools import is_owned
from envcheck.results.recording.notebooks import notebook_in
from envcheck.search.budget import Budget
from envcheck.search.dates import Dating
from envcheck.search.oracles.proof import Proof
from envcheck.search.session import Session
from envcheck.solve.locks.inputs import existing_lock
from envcheck.solve.locks.job import Job
from envcheck.solve.locks.output import write_lock
from envcheck.solve.pypi.uv import not_built
from envcheck.solve.sandbox import Sandbox


@command(ReviveOptions)
def revive(options: ReviveOptions, context: Context) -> Report:
    """Find the stack of a project's own time, prove it with the command, write the lock and build the environment."""
    _refuse_nonsense(options)
    project = context.project
    prefix = Path(os.path.abspath(options.prefix or project.prefix or ".venv"))
    if listing(str(prefix)) and not is_owned(prefix):
        raise EnvcheckError(
            "this folder is in use, and envcheck did not make it", file=shown(prefix), hint="give another with --prefix"
        )
    if not context.usage.files:
        raise EnvcheckError("there is no Python code here", hint="run it in the project's folder")
    program = programs_for(options.command, context)[0] if options.command or project.programs else None
    goal = _goal(program, options, context)
    progress_key = ("revive", str(project.root), options.command, options.as_of, options.until, options.seconds)
    goal = replace(goal, skipped=[datetime.date.fromisoformat(day) for day in context.cache.get(*progress_key) or ()])

    with sandbox_for(context, in_place=options.in_place) as sandbox:
        session = Session(sandbox, budget=Budget(seconds=options.time_limit), progress=options.progress)
        with telling_what_is_known(partial(trials_so_far, session), context):
            job, goal, revived = _first_that_installs(goal, session, sandbox, options, context)
    failed = [stop.day for stop in revived.search.stops if stop.failure and stop is not revived.stop]
    days = [str(day) for day in (*goal.skipped, *failed) if revived.is_out_of_time]
    context.cache.put(
        *progress_key, value=days, watch=stamps(map(os.path.abspath, [*goal.usage.files, *map(str, job.sources)]))
    )
    if revived.stop is None or revived.stop.attempt.install_error:
        raise _nothing_installs(revived)

    if not revived.is_proved and any(item.get("status") == "proved" for item in job.before.proof.values()):
        return kept_report(revived, shown(job.path), session.history)
    changes = [*revived.stop.changes, *_additions(goal, revived.stop)]
    locked = Locked(revived.stop.attempt.solution, Proof(_proof(revived, program)), changes)
    as_of = None if revived.stop.revival.keep else str(revived.stop.day)
    lock, path = revived_lock(job, locked, as_of, is_proved=revived.is_proved)
    write_lock(job.secrets.hidden_in(lock), path)
    target = sync(path, prefix=prefix, progress=options.progress).target
    scripts = entry_points(context.usage) if not program else []
    authors = job.earlier.file if job.earlier else None
    report = revive_report(
        revived, locked, lock.file, prefix, session.history, program, scripts, context.project.root, authors
    )
    return replace(report, target=target)


def _refuse_nonsense(options: ReviveOptions) -> None:
    if (options.until is not None or options.seconds is not None) and not options.command:
        raise EnvcheckError("--until and --for need a command", hint="put it after `--`")
    if options.until == "" or not all(
        0 < value < math.inf for value in (options.time_limit, 1 if options.seconds is None else options.seconds)
    ):
        raise EnvcheckError(
            "a text must not be empty, and a time must be positive", hint='as in --until "Epoch 2" or --for 60'
        )
    if options.override_channels and not options.channels:
        raise EnvcheckError("--override-channels leaves no channel", hint="name one with -c")


def _goal(program: Program | None, options: ReviveOptions, context: Context) -> RevivalGoal:
    files = reached_files(context.usage, program.words if program else ())
    if program is None:
        files = [name for name in files if not is_side_code(name, "any")] or files
    usage = Usage({name: context.usage.files[name] for name in files}, own_modules(context.usage, ShippedHistories()))
    notebook = notebook_in(program.words) if program else None
    dating = dating_of(context.project.root, usage, ShippedHistories(), Path(notebook) if notebook else None)
    if day := end_of(options.as_of):
        dating = Dating(day.date(), "--as-of gives it", dating.python)
    return RevivalGoal(program, usage, (), dating, bool(day), options.until, options.seconds, options.newest)


def _first_that_installs(
    goal: RevivalGoal, session: Session, sandbox: Sandbox, options: ReviveOptions, context: Context
) -> tuple[Job, RevivalGoal, Revived]:
    """Try the project as its authors meant it.

    If that gives no stack, take from conda-forge what does not build. Then try it without its own package, and then
    by its imports.
    """
    paths, own = declared_files(context.project), own_package(context.project, goal.usage)
    plans = [(paths, own), (paths, None), ([], None)]
    told = told_to_install(context.project.folders[0])
    outcomes = []
    for sources, package in [plan for index, plan in enumerate(plans) if plan not in plans[:index]]:
        try:
            job = _job(sources, options, context)
            is_listed = any(item.source and item.source.kind == "path" for item in job.manifest.requirements)
            added = []
            if package and not is_listed:
                with contextlib.suppress(EnvcheckError):
                    added = [editable_install(package, job.path)]
            added += forgotten_imports(goal.usage, job.manifest.requirements, ShippedHistories(), told)
            with job.secrets.hidden_in_errors():
                revived = revive_project(job, replace(goal, added=added), session, sandbox, context.cache)
        except (NoSolution, InstallFailed, GaveUp):
            if not (sources or package):
                raise
            continue
        outcomes.append((job, replace(goal, added=added), revived))
        if not revived.is_final and (ready := _with_ready_builds(*outcomes[-1], session, sandbox, context)):
            outcomes.append(ready)
        if outcomes[-1][2].is_final:
            return outcomes[-1]
        goal = replace(goal, dating=revived.dating)
    return max(outcomes, key=lambda outcome: outcome[2].stop.progress if outcome[2].stop else (False, False, -1))


def _with_ready_builds(
    job: Job, goal: RevivalGoal, failed: Revived, session: Session, sandbox: Sandbox, context: Context
) -> tuple[Job, RevivalGoal, Revived] | None:
    """Try a project of PyPI packages in a conda environment, with conda-forge's builds of those that do not build."""
    unbuilt = {name for error in failed.install_errors for name in not_built(error)}
    unbuilt &= {item.key for item in (*job.manifest.requirements, *goal.added) if not item.source}
    path = job.path.with_name("conda-lock.yml")
    if job.manifest.conda or not unbuilt:
        return None
    added = [changed_to(item, TO_CONDA + conda_name(item.key)) if item.key in unbuilt else item for item in goal.added]
    goal = replace(goal, added=added, from_conda=unbuilt, skipped=())
    manifest = in_conda(job.manifest)
    try:
        options = LockOptions(job.sources, platforms=[this_platform()], relax=True, takes_any_build=True)
        job = job_for(manifest, job.sources, path, existing_lock(path), options, context)
        with job.secrets.hidden_in_errors():
            return job, goal, revive_project(job, goal, session, sandbox, context.cache)
    except (EnvcheckError, CouldNotTell):  # The failure to build is then what the user needs to hear of.
        return None


def _job(sources: Sequence[Path], options: ReviveOptions, context: Context) -> Job:
    chosen = LockOptions(
        sources,
        channels=options.channels,
        override_channels=options.override_channels,
        platforms=[this_platform()],
        relax=True,
        takes_any_build=True,
    )
    return start_job(sources, chosen, context)


def _nothing_installs(revived: Revived) -> EnvcheckError:
    if revived.install_errors:
        return revived.install_errors[0]
    return OutOfTrials(
        "the time limit was reached before any stack had been tried to its end",
        hint="raise --time-limit, or pass --for SECONDS",
    )


def _additions(goal: RevivalGoal, stop: DayTried) -> Iterator[Change]:
    for item in goal.added:
        if item.manager == "conda":
            yield Change(this_platform(), "pip", "", TO_CONDA + item.name, NOT_BUILT_HERE)
            continue
        why = "it is the project's own package" if item.source else f"{item.file}:{item.line} imports it"
        yield Change(this_platform(), "pip", "", item.spec, why)
    for name in stop.attempt.solution.added:
        yield Change(this_platform(), "pip", "", name, "a trial showed that it is needed")
    for limit, reason in stop.revival.limits.items():
        if limit.clause:
            yield Change(
                this_platform(),
                "pip",
                "",
                limit.name + limit.clause,
                without_folders(without_secrets(reason.found or "a trial failed without it")),
            )


def _proof(revived: Revived, program: Program | None) -> dict[str, Any]:
    if not revived.is_proved:
        return {"status": NOT_REVIVED}
    proof: dict[str, Any] = {"status": "proved", "ran": revived.extent}
    if program:
        proof["command_digest"] = short_digest(command_line(program.words))
    if revived.checked.published:
        proof["results"] = dict(Counter(item.status for item in revived.checked.published))
    return proof
