"""What every job of `envcheck lock` puts in its report."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from envcheck.base.report import Finding, Report, Rows, lines
from envcheck.base.values import replace
from envcheck.check.reasons import Reason
from envcheck.check.verdict.wording import finding_for
from envcheck.commands.context import Context
from envcheck.project.locks import Change, Lock
from envcheck.solve.locks.output import write_lock

NOTHING_WRITTEN = (lines(None, "nothing was written"),)


class LockResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    lock: str | None = None
    platforms: Sequence[str] = ()
    proof: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    held_back: Sequence[str] = ()
    relaxed: Sequence[Change] = ()
    changes: Mapping[str, Mapping[str, Rows]] = field(default_factory=dict)
    locks: Sequence[str] = ()
    builds: Rows = ()


def written(report: Report, lock: Lock, path: Path, context: Context, summary: str = "") -> Report:
    """Write a lock, and return the report with what its format could not hold."""
    findings = (*report.findings, *said(write_lock(lock, path), context))
    result = LockResult(lock.file, lock.platforms, lock.provenance.proof if lock.provenance else {})
    return replace(report, findings=findings, sections=(lines(None, f"Wrote {lock.file}: {summary}"),), result=result)


def said(reasons: list[Reason], context: Context) -> tuple[Finding, ...]:
    """Return the findings for some reasons, as loud as the settings make them."""
    policy = context.policy(scan=False)
    return tuple(finding_for(policy.strictly(reason)) for reason in policy.rated(reasons))
