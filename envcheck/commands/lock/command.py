"""`envcheck lock`: solve, check, or write down what is already there."""

import platform
import re
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from envcheck.base import platforms
from envcheck.base.errors import EnvcheckError, Problem
from envcheck.base.files import shown
from envcheck.base.machine import this_platform
from envcheck.base.processes import split_command
from envcheck.base.report import Finding, Report, Rows, Section, lines
from envcheck.base.text import count
from envcheck.check.declared import Declared, lock_places, read_declared, staleness
from envcheck.check.lock_sets import NO_CUDA, set_of
from envcheck.check.probing.observing import observe
from envcheck.check.project_files import declares_anything, files_to_lock
from envcheck.check.reasons import Reason, Why
from envcheck.check.tracebacks.tracebacks import absent_modules
from envcheck.check.verdict.judge import idle_ignores, judge
from envcheck.check.verdict.wording import finding_for, worded
from envcheck.commands.command import command
from envcheck.commands.context import Context
from envcheck.commands.lock import left_out, ready
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.lock.platform import Refused
from envcheck.commands.lock.report import NOTHING_WRITTEN, LockResult, refusal, summarised
from envcheck.commands.lock.sets import jobs_of, left_over, other_releases, solve_together, versions_of
from envcheck.commands.lock.starting import end_of, start_job
from envcheck.commands.sessions import sandbox_for
from envcheck.project.address_variables import AddressVariables
from envcheck.project.formats.documents import read_lock
from envcheck.project.locks import Lock
from envcheck.search.oracles.proof import proof_record
from envcheck.search.steering import Unavoidable
from envcheck.solve.locks.inputs import existing_lock, read_sources
from envcheck.solve.locks.output import write_lock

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


class StacksResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    stacks: Rows


@command(LockOptions)
def lock(options: LockOptions, context: Context) -> Report:
    """Resolve a known-good stack, prove it and write it; or check the lock that is there."""
    _refuse_nonsense(options)
    if options.list_stacks:
        return _list_stacks(context)
    if options.stack:
        return _lock_stack(options.stack, options, context)
    paths = [Path(file) for file in options.files]
    if not paths and (not options.from_env or context.project.files or declares_anything(context.project)):
        paths = files_to_lock(context.project)
    if options.from_env:
        return _lock_environment(paths, options, context)
    if options.check:
        return _check(paths, options, context)
    return _solve(paths, options, context)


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


def _solve(paths: list[Path], options: LockOptions, context: Context) -> Report:
    job = start_job(paths, options, context)
    files = (*job.manifest.files, job.earlier.file) if job.earlier else job.manifest.files
    jobs = jobs_of(job, options, context)
    if job.managed and len(jobs) > 1:
        message = f"{job.managed.format} manages this project, and its lock holds one build"
        raise EnvcheckError(message, hint=f"write envcheck's locks beside it, with `-o {job.path.name}`")
    try:
        with job.secrets.hidden_in_errors(), sandbox_for(context, in_place=options.in_place) as sandbox:
            solved = solve_together(jobs, context, sandbox)
    except Refused as error:
        return Report(
            "lock",
            findings=tuple(map(finding_for, error.reasons)),
            sections=NOTHING_WRITTEN,
            result=LockResult(),
            files=files,
        )
    except Unavoidable as error:
        return Report("lock", findings=(refusal(error, job),), result=LockResult(), files=files)
    except Problem as error:
        needed = [*absent_modules(error.detail or ""), *(options.prove_with or "").split()[:1]]
        error.hint = left_out.hint_for(needed, job.manifest, job.case.histories) or error.hint
        raise
    proofs = [result.proof for item in solved for result in item.results.values()]
    reports = (worded("lock", item.verdict, item.observation) for item in proofs if item.observation)
    reasons = [
        *(item for proof in proofs for item in proof.verdict.reasons),
        *job.case.policy.rated([*idle_ignores(job.case, {}), *other_releases(map(versions_of, solved))]),
        *job.case.policy.rated(reason for item in solved for reason in (*item.cautions, *item.crossed)),
    ]
    remarks = (*job.manifest.findings, *job.manifest.unsolved)
    found = (left_out.with_hint(finding_for(reason), job.manifest, job.case.histories) for reason in reasons)
    findings = job.case.policy.settled(dict.fromkeys([*remarks, *found]), {})
    report = replace(next(reports, Report("lock")), target=None, findings=findings, exit_floor=0, files=files)
    if not report.ok:
        return replace(report, sections=NOTHING_WRITTEN, result=LockResult())
    for own, item in zip(jobs, solved, strict=True):
        if not job.managed:
            report = _written(report, job.secrets.hidden_in(item.lock), own.path, context)
    report = summarised(report, list(zip(jobs, solved, strict=True)))
    unused = [f"{shown(path)} is no longer one of the locks; you may delete it" for path in left_over(job, jobs)]
    return replace(report, sections=(*report.sections, lines(None, *unused)))


def _written(report: Report, lock: Lock, path: Path, context: Context, summary: str = "") -> Report:
    """Write a lock, and return the report with what its format could not hold."""
    findings = (*report.findings, *_said(write_lock(lock, path), context))
    result = LockResult(lock.file, lock.platforms, lock.provenance.proof if lock.provenance else {})
    return replace(report, findings=findings, sections=(lines(None, f"Wrote {lock.file}: {summary}"),), result=result)


def _said(reasons: list[Reason], context: Context) -> tuple[Finding, ...]:
    policy = context.policy(scan=False)
    return tuple(finding_for(policy.strictly(reason)) for reason in policy.rated(reasons))


def _check(paths: list[Path], options: LockOptions, context: Context) -> Report:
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
            findings=_said(
                [Reason(Why.NO_LOCK, facts=facts, file=manifest.files[0], command="envcheck lock")], context
            ),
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
        findings=(*remarks, *_said(reasons, context)),
        sections=(lines(None, *fitting),),
        result=LockResult(locks[0].file, locks=[item.file for item in found]),
    )


def _lock_environment(paths: list[Path], options: LockOptions, context: Context) -> Report:
    """Lock the target as it stands, unless it has an error."""
    inventory = context.inventory()
    manifest = read_sources(paths) if paths else None
    usual = "conda-lock.yml" if inventory.target.kind == "conda" else "pylock.toml"
    path = Path(options.output or (paths[0].with_name(usual) if paths else usual))
    existing_lock(path, force=options.force)
    case = context.case(Declared(manifest), probes=options.prove)
    observation = observe(context.runner(inventory), case.request(inventory))
    verdict = judge(case, observation)
    verdict = replace(verdict, reasons=tuple(item for item in verdict.reasons if item.code != "extra"), requirements=())
    report = worded("lock", verdict, observation, case.declared)
    if not report.ok:
        return replace(
            report,
            sections=(lines(None, "this environment is not known-good, so nothing was written"),),
            result=LockResult(),
        )
    proof = proof_record(verdict, case, False) if options.prove else {"status": "not proved: --no-prove"}
    secrets = AddressVariables.named_in([manifest], context.environ)
    with options.progress.step("Looking up the files of the pip packages"), secrets.hidden_in_errors():
        locked = secrets.hidden_in(ready.environment_lock(inventory, manifest, paths, path, proof))
    return _written(
        report, locked, path, context, f"{count(len(locked.packages), 'package')} as installed, {proof['status']}"
    )


def _list_stacks(context: Context) -> Report:
    sections, rows = [], []
    for name in ready.stack_names():
        stack, about = ready.read_stack(name), ready.stack_description(name)
        faults = ready.faults_of(stack, context.catalog)
        sections.append(
            Section(
                name,
                (
                    ("holds", about),
                    ("platforms", ", ".join(stack.platforms)),
                    ("still has", ", ".join(faults) or "no known fault"),
                ),
            )
        )
        rows.append({"name": name, "description": about, "platforms": stack.platforms, "faults": faults})
    return Report("lock", sections=tuple(sections), result=StacksResult(rows))


def _lock_stack(name: str, options: LockOptions, context: Context) -> Report:
    stack, path, policy = ready.read_stack(name), Path(options.output or "conda-lock.yml"), context.policy()
    existing_lock(path, force=options.force)
    reasons = [policy.of_fault(context.catalog[fault])[0] for fault in ready.faults_of(stack, context.catalog)]
    findings = [
        replace(item, hint=f"{item.hint}; to take the stack as it is, pass --ignore {item.id}")
        for item in _said(reasons, context)
    ]
    if not (report := Report("lock", findings=tuple(findings))).ok:
        return replace(report, sections=NOTHING_WRITTEN, result=LockResult())
    if this_platform() not in stack.platforms:
        facts = {"platforms": ", ".join(stack.platforms), "platform": this_platform()}
        report = replace(report, findings=(*findings, *_said([Reason(Why.FOREIGN_STACK, facts=facts)], context)))
    with options.progress.step("Looking up the files of the pip packages"):
        locked = ready.stack_lock(name, path)
    return _written(report, locked, path, context, f"the stack {name}, {count(len(locked.packages), 'package')}")
