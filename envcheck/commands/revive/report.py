"""What `envcheck revive` says."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from envcheck.base.files import shown
from envcheck.base.names import family, pypi_name
from envcheck.base.report import Finding, Report, Rows, Section, lines
from envcheck.base.text import assignments, command_line, some
from envcheck.base.values import replace
from envcheck.base.variables import with_variables
from envcheck.check.verdict.severity import as_in_revive
from envcheck.check.verdict.wording import finding_for
from envcheck.commands.compare.report import advice_on, size_of
from envcheck.commands.lock.platform import Locked
from envcheck.commands.revive.days import DayTried
from envcheck.commands.revive.published import Published
from envcheck.commands.revive.search import Revived
from envcheck.commands.vary.findings import moves_of, reasons_for
from envcheck.project.address_variables import hidden_in_command
from envcheck.project.locks import Change
from envcheck.project.project import Program
from envcheck.results.conditions.switches import variables_of
from envcheck.search.trials import Trial
from envcheck.search.varying import Verdict

_MOST_ROWS = 60


class ReviveResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    lock: str | None
    prefix: str | None
    date: str | None
    date_evidence: str
    proof: Mapping[str, Any]
    relaxed: Sequence[Change]
    trials: Rows
    results: Rows
    entry_points: Sequence[str] = ()
    variables: Mapping[str, str] = {}


def revive_report(
    revived: Revived,
    locked: Locked,
    lock: str,
    prefix: Path,
    trials: Sequence[Trial],
    program: Program | None,
    scripts: Sequence[str],
    root: Path,
    authors_lock: str | None,
) -> Report:
    """Return the stack, what was changed, how far the proof went, and what became of the published results."""
    assert revived.stop is not None
    solution, dating = locked.solution, revived.dating
    versions = solution.versions
    asked = [family(pypi_name(item.name) or item.key) for item in revived.stop.revival.requirements]
    stack = [f"{name} {versions[name]}" for name in dict.fromkeys(asked) if name in versions and name != "python"]
    origin = authors_lock if revived.stop.revival.keep else revived.stop.day
    facts = [
        ("date", f"{dating.day}: {dating.evidence}" if dating.day else "nothing in the folder gives one"),
        ("stack", f"that of {origin}: " + some([f"Python {solution.python}", *stack], 25)),
    ]
    if why := _why_another_day(revived, revived.stop):
        facts.append(("why", why))
    if revived.has_tried_a_lock and not revived.stop.revival.keep:
        facts.append(("lock", f"{authors_lock} was tried first, and did less well"))
    if revived.checked.kept.files:
        facts.append(("hidden", f"{some(revived.checked.kept.files, 3)}, by which the program would skip its work"))
    if program:
        facts.append(("command", f"`{command_line(hidden_in_command(program.words, os.environ))}`"))
    variables = with_variables({}, variables_of(revived.checked.switches))
    if variables:
        names = some(switch.condition for switch in revived.checked.switches)
        facts.append(("conditions", f"the results below need another machine's {names}: {assignments(variables)}"))
    facts.append(("proof", f"it ran {revived.extent}" if revived.is_proved else "none"))

    rows = [(item.name, item.status, _detail(item)) for item in revived.checked.published]
    tally = ", ".join(f"{number} {status}" for status, number in Counter(row[1] for row in rows).items())
    if len(rows) > _MOST_ROWS:
        rows = [row for row in rows if row[1] != "reproduced"]
    sections = (
        Section("revived" if revived.is_proved else "not revived", tuple(facts)),
        lines("changed", *map(str, locked.changes)),
        Section(f"published results: {tally}", tuple(rows), ("result", "status", "detail")),
        lines("to prove it with one of these, add it after `--`", *scripts[:10]),
    )
    result = ReviveResult(
        lock=lock,
        prefix=shown(prefix),
        date=str(dating.day) if dating.day else None,
        date_evidence=dating.evidence,
        proof=locked.proof.record,
        relaxed=locked.changes,
        trials=[item.data() for item in trials],
        results=[{"name": item.name, "status": item.status} for item in revived.checked.published],
        entry_points=scripts,
        variables=variables,
    )
    findings = [
        *_of_failure(revived),
        *(_of_result(item, program, root) for item in revived.checked.published if item.status == "different"),
        *(_of_conditions(revived.checked.moving, program, root) if program else ()),
        *(
            Finding("unchecked", "warning", f"could not check {doubt}", hint=advice_on(doubt))
            for doubt in revived.checked.kept.doubts
        ),
    ]
    closing = lines(
        None, f"Wrote {lock}, and built {shown(prefix)}. To use it, run `{_activation(prefix, solution.is_conda)}`."
    )
    report = Report("revive", findings=tuple(findings), sections=sections, closing=(closing,), result=result)
    return replace(report, exit_floor=2) if revived.checked.kept.doubts and report.ok else report


def _why_another_day(revived: Revived, stop: DayTried) -> str:
    """Return why the stack is not that of the project's date, if it is not."""
    search = revived.search
    if revived.dating.day is None or revived.dating.day == stop.day or stop.revival.keep:
        return ""
    first = search.first_day
    if stop.day == first:
        return f"few packages from before {first} can still be installed" if first > revived.dating.day else ""
    tried = [item for item in search.stops if item.day == first and not item.revival.keep]
    if not tried:
        return f"{first} has no stack: {search.errors[0].message}" if search.errors else f"{first} has failed before"
    if failure := tried[-1].failure:
        return f"the stack of {first} fails: {failure.found or failure.reason.subject}"
    return f"the stack of {first} works too, but this one is newer or gives more of the published results"


def kept_report(revived: Revived, lock: str, trials: Sequence[Trial]) -> Report:
    """Return the report of a failure that must not take the place of a lock that is proved."""
    result = ReviveResult(None, None, None, revived.dating.evidence, {}, (), [item.data() for item in trials], ())
    closing = lines(None, f"{lock} is proved, so it and the environment were left as they are.")
    return Report("revive", findings=tuple(_of_failure(revived)), closing=(closing,), result=result)


def _activation(prefix: Path, is_conda: bool) -> str:
    if is_conda:
        return command_line(["conda", "activate", os.path.join(".", shown(prefix))])
    if os.name == "nt":
        return os.path.join(shown(prefix), "Scripts", "activate")
    return command_line([".", os.path.join(shown(prefix), "bin", "activate")])


def _detail(item: Published) -> str:
    if item.status == "reproduced":
        return ""
    if item.status == "not checked":
        return item.measure.a
    return f"{item.measure.a} → {item.measure.b}"


def _of_result(item: Published, program: Program | None, root: Path) -> Finding:
    is_cell = item.name.startswith("cell ") and program is not None
    file = program.words[-1] if program and is_cell else shown(root / item.name)
    message = f"{item.name}{item.measure.where} is not as it was published{size_of(item.measure)}"
    hint = "no stack that was tried gives it: A is the published value, and B is that of the closest stack"
    return Finding("difference", "error", message, expected=item.measure.a, found=item.measure.b, file=file, hint=hint)


def _of_conditions(moving: Sequence[Verdict], program: Program, root: Path) -> Iterator[Finding]:
    """Yield a warning for each line at which a condition moves a result, and so may have moved the published one."""
    for _, reason in reasons_for(moves_of(moving, program, root)):
        yield finding_for(as_in_revive(reason))


def _of_failure(revived: Revived) -> Iterator[Finding]:
    failure = revived.stop.failure if revived.stop else None
    if failure is None:
        return
    found = failure.reason.found or failure.reason.subject
    if other := revived.search.obstacle:
        file = shown(other.file) if other.file else None
        yield Finding(
            "not-versions",
            "error",
            f"{other.problem}, which no other stack would mend",
            found=found,
            file=file,
            line=other.line,
            hint=other.hint,
        )
    elif revived.is_out_of_time:
        yield Finding(
            "gave-up",
            "error",
            "the time limit was reached",
            found=found,
            hint="run the same command again to go on from here",
        )
    else:
        hint = "check that the failure is not the code's own; pin what you know, or give the date with --as-of"
        message = "found no stack on which the code works; this is the one on which it gets furthest"
        yield Finding(
            "gave-up", "error", message, found=found, file=failure.reason.file, line=failure.reason.line, hint=hint
        )
