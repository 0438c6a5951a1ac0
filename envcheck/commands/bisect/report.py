"""What the user leaves a bisection with."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from envcheck.base.report import Finding, Report, Rows, Section, lines
from envcheck.base.text import count, redact, some, without_folders
from envcheck.base.values import replace
from envcheck.search.cause import Causes
from envcheck.search.trials import Boundary, Trial


class BisectResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    package: str | None = None
    last_good: str | None = None
    first_bad: str | None = None
    last_bad: str | None = None
    first_good: str | None = None
    skipped: Sequence[str] = ()
    packages: Rows = ()
    changes: Sequence[str] = ()
    trials: Rows = ()
    upstream: str | None = None
    constraint: str | None = None
    bug_report: str | None = None
    saved: str | None = None


class Bisected(Struct, frozen=True):
    """A search that has ended."""

    causes: Causes
    trials: Sequence[Trial]
    subject: str  # What was run, in words.
    platform: str
    link: str | None = None  # To upstream's notes on the first boundary.
    is_confirmed: bool = False  # Whether the saved probe tells the two sides apart.


def bisect_report(found: Bisected, saved: str | None) -> Report:
    """Return the boundaries, the constraint to add, and a text for a bug report."""
    boundaries = [boundary for boundary, _ in found.causes.narrowed]
    sections = [lines("the smallest set of changes that fails", *found.causes.changes)]
    sections += [_section(item, found.link if item is boundaries[0] else None) for item in boundaries]
    findings = [finding for item in boundaries for finding in _doubts(item)]
    result = _result(found, boundaries, saved)
    skipped = sum(bool(trial.outcome.obstacle) for trial in found.trials)
    sections.append(lines("for a bug report", *(result.bug_report or "").splitlines()))
    sections.append(lines(None, f"{count(len(found.trials) - skipped, 'trial')}, {skipped} skipped"))
    if saved and boundaries:
        state = "" if found.is_confirmed else ", unconfirmed"
        sections.append(
            lines(None, f"Saved {saved}{state}: `envcheck verify` runs it, and `envcheck lock` steers by it.")
        )
    elif saved:
        findings.append(Finding("unchecked", "warning", "nothing was saved: no release or commit could be named"))
    return Report("bisect", findings=tuple(findings), sections=tuple(sections), result=result)


def _section(boundary: Boundary, link: str | None) -> Section:
    rows = [("last good", boundary.good.label), ("first bad", boundary.bad.label)]
    if boundary.is_fix:
        rows = [("last bad", boundary.bad.label), ("first good", boundary.good.label)]
    rows.append(("failure", boundary.bad.outcome.summary))
    if boundary.moved_along:
        rows.append(("moved with it", some(boundary.moved_along, 8)))
    if link:
        rows.append(("upstream", link))
    return Section(boundary.name, (*rows, ("constraint", boundary.constraint)))


def _doubts(boundary: Boundary) -> Iterator[Finding]:
    if boundary.hidden:
        later = boundary.good if boundary.is_fix else boundary.bad
        message = (
            f"the answer is a range: {some(boundary.hidden, 8)} could not be tried, "
            f"so the change may be in any of them or in {later.label}"
        )
        yield Finding("unchecked", "warning", message, boundary.name)
    expected, found = boundary.bad_end.outcome.manner, boundary.bad.outcome.manner
    if found != expected:
        message = (
            f"{boundary.name} {boundary.bad.label} fails in another way than the bad end, "
            f"{boundary.bad_end.label}, so this may be another fault"
        )
        hint = "make the command exit 125 on that other failure, and bisect again"
        yield Finding("input", "warning", message, boundary.name, expected=expected, found=found, hint=hint)


def _result(found: Bisected, boundaries: Sequence[Boundary], saved: str | None) -> BisectResult:
    result = BisectResult(
        packages=[{"name": item.name, "good": item.good.label, "bad": item.bad.label} for item in boundaries],
        changes=list(found.causes.changes),
        trials=[_trial_row(trial, boundaries) for trial in found.trials],
        upstream=found.link,
    )
    if not boundaries:
        return result
    first = boundaries[0]
    if first.is_fix:
        result = replace(result, last_bad=first.bad.label, first_good=first.good.label)
    else:
        result = replace(result, last_good=first.good.label, first_bad=first.bad.label)
    return replace(
        result,
        package=first.name,
        skipped=list(first.hidden),
        constraint=first.constraint,
        bug_report=_bug_report(first, found),
        saved=saved,
    )


def _trial_row(trial: Trial, boundaries: Sequence[Boundary]) -> dict[str, object]:
    candidate = trial.label
    for boundary in boundaries:
        candidate = candidate.removeprefix(f"{boundary.package.name} ")
    outcome = trial.outcome
    return {
        "candidate": candidate,
        "verdict": outcome.answer,
        "ran": not outcome.obstacle,
        "output": outcome.last_words,
    }


def _bug_report(boundary: Boundary, found: Bisected) -> str:
    others = "with the other Python packages unchanged"
    if boundary.moved_along:
        others = f"which also moves {some(boundary.moved_along, 8)}"
    assert boundary.bad.stack is not None
    return "\n".join(
        [
            f"{found.subject[0].upper()}{found.subject[1:]} passes with {boundary.name} {boundary.good.label} "
            f"and fails with {boundary.bad.label}, {others}.",
            f"Failure: {without_folders(redact(boundary.bad.outcome.summary))}",
            f"Python {boundary.bad.stack.python} on {found.platform}.",
        ]
    )
