"""Make a new lock from the project's files."""

from envcheck.base.errors import EnvcheckError, Problem
from envcheck.base.files import shown
from envcheck.base.report import Report, lines
from envcheck.base.values import replace
from envcheck.check.tracebacks.tracebacks import absent_modules
from envcheck.check.verdict.judge import idle_ignores
from envcheck.check.verdict.wording import finding_for, worded
from envcheck.commands.context import Context
from envcheck.commands.lock import left_out
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.lock.platform import Refused
from envcheck.commands.lock.report import refusal, summarised
from envcheck.commands.lock.result import NOTHING_WRITTEN, LockResult, written
from envcheck.commands.lock.sets import jobs_of, left_over, other_releases, solve_together, versions_of
from envcheck.commands.sessions import sandbox_for
from envcheck.search.steering import Unavoidable
from envcheck.solve.locks.job import Job


def solve_and_write(job: Job, options: LockOptions, context: Context) -> Report:
    """Solve each lock of a job, and write them if none has an error."""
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
            report = written(report, job.secrets.hidden_in(item.lock), own.path, context)
    report = summarised(report, list(zip(jobs, solved, strict=True)))
    unused = [f"{shown(path)} is no longer one of the locks; you may delete it" for path in left_over(job, jobs)]
    return replace(report, sections=(*report.sections, lines(None, *unused)))
