"""`envcheck compare`: run a command in two environments, or read two records, and name the first value that differs."""

import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import takewhile
from pathlib import Path

from envcheck.comparing.cause import CauseSearch, Culprit
from envcheck.comparing.sides import Side, open_side, read_side
from envcheck.comparing.steps import compare_records
from envcheck.engines.workspace import workspace
from envcheck.host.files import check_replaceable, shown, write_text
from envcheck.model.errors import EnvcheckError
from envcheck.model.faults import Stack
from envcheck.model.options import CompareOptions
from envcheck.model.reasons import Reason, Why
from envcheck.model.records import Comparison, Gap, Record, Tolerance
from envcheck.model.report import Report, lines
from envcheck.model.results import CompareResult
from envcheck.observe.program import Program
from envcheck.project.context import Context
from envcheck.report.compare import cause_section, comparison_reasons, gap_data, summary
from envcheck.report.page import is_page, page
from envcheck.report.wording import finding_for
from envcheck.verdict.changes import change_reasons, crossed
from envcheck.workflows.command import command

_MORE_DETAIL = 20


@command(CompareOptions)
def compare(options: CompareOptions, context: Context) -> Report:
    """Compare a command's values on two sides: environments, interpreters, locks, or records of `run`."""
    names = [os.fspath(options.first), os.fspath(options.second)]
    found = [read_side(name, context) for name in names]
    records = sum(isinstance(item, Record) for item in found)
    _refuse_nonsense(options, records)
    program = Program(options.command, context.project.root, context.cwd, context.environ) if records < 2 else None
    tolerance, culprit, reasons = Tolerance(options.rtol, options.atol), None, []
    with workspace() as folder:
        sides = [
            open_side(name, item, folder / label, context) for name, item, label in zip(names, found, "ab", strict=True)
        ]
        comparison, program = _compared(sides, program, tolerance, options)
        if options.find_cause and program and comparison.first:
            try:
                culprit = CauseSearch(
                    sides[0], sides[1], comparison.first, program, tolerance, folder, options.progress
                ).find()
            except EnvcheckError as error:
                advice = "`envcheck diff` shows what else differs; a build, the BLAS or a variable may be the cause"
                reasons.append(
                    Reason(Why.NO_CAUSE, facts={"detail": error.message, "advice": advice}, found=error.detail)
                )
    report = _report(comparison, sides, culprit, reasons, options, context)
    if options.html:
        write_text(Path(options.html), page(report, comparison, sides))
        return replace(report, closing=(*report.closing, lines(None, f"Wrote {shown(options.html)}")))
    return report


def _refuse_nonsense(options: CompareOptions, records: int) -> None:
    if records and options.find_cause:
        raise EnvcheckError(
            "--find-cause cannot change the packages of a record", hint="give two environments or locks"
        )
    if records == 2 and options.command:
        raise EnvcheckError("two records leave nowhere to run the command", hint="leave the command out")
    if not all(0 <= value < float("inf") for value in (options.rtol or 0, options.atol or 0)):
        raise EnvcheckError("a tolerance must be a number that is not negative", hint="as in --rtol 1e-6")
    if options.html:
        check_replaceable(Path(options.html), is_page, "a page")


def _compared(
    sides: Sequence[Side], program: Program | None, tolerance: Tolerance, options: CompareOptions
) -> tuple[Comparison, Program | None]:
    """Where the sides differ, one runs a second time, to tell the program's own randomness from a version's effect.

    If a loop was sampled before that difference, both first run again in more detail. Returns the program as it ran.
    """
    live = [side for side in sides if side.inventory]
    if program:
        for side in live:
            with options.progress.step(f"Running in {side.label}"):
                side.run(program)
    a, b = (side.records[0] for side in sides)
    comparison = compare_records(a, b, tolerance)
    if a.exit_code and b.exit_code and not (comparison.first and comparison.first.file):
        detail = live[-1].said if live else b.error
        raise EnvcheckError(
            "the command fails on both sides, with no difference before that",
            detail=detail,
            hint="make it work on one side first",
        )
    before = takewhile(lambda gap: gap.agreement != "differs", comparison.gaps)
    if program and comparison.first and len(live) == 2 and _is_sampled([*before, comparison.first]):
        closer = replace(program, detail=_MORE_DETAIL)
        with options.progress.step("Running both again, to look closer at a long loop"):
            records = [side.run(closer) for side in sides]
        if (found := compare_records(records[0], records[1], tolerance)).first and not any(
            item.incomplete for item in records
        ):
            (a, b), comparison, program = records, found, closer
            for side in sides:
                del side.records[0]
    if program and (comparison.first or comparison.random):
        with options.progress.step(f"Running in {live[0].label} again, to see what varies by itself"):
            comparison = compare_records(a, b, tolerance, [(live[0].records[0], live[0].run(program))])
    return comparison, program


def _is_sampled(gaps: Sequence[Gap]) -> bool:
    """Return whether some runs of a line are missing between those that were recorded."""
    last: dict[tuple[str | None, int | None], int] = {}
    for gap in gaps:
        if gap.run < 0 or gap.run > last.get((gap.file, gap.line), gap.run) + 1:
            return True
        last[gap.file, gap.line] = gap.run
    return False


def _report(
    comparison: Comparison,
    sides: Sequence[Side],
    culprit: Culprit | None,
    more: Sequence[Reason],
    options: CompareOptions,
    context: Context,
) -> Report:
    records = [side.records[0] for side in sides]
    before, after = (Stack(record.packages | {"python": record.python}) for record in records)
    changes = crossed(context.catalog.values(), before, after)
    ran = {shown(context.project.root / name) for record in records for name in record.sources}
    used = (
        [item for item in change_reasons(changes, before, after, context.usage) if item.file in ran] if changes else []
    )
    can_search = all(side.inventory for side in sides) and not options.find_cause
    advice = (
        f"pin `{culprit.pin}`"
        if culprit and culprit.pin
        else "add --find-cause to find the package"
        if can_search
        else ""
    )
    reasons = context.policy(scan=False).rated([*comparison_reasons(comparison, sides, advice), *more, *used])
    is_whole = not any(item.why in (Why.CUT_SHORT, Why.NO_STEPS) for item in reasons)
    first = comparison.first or comparison.random
    return Report(
        "compare",
        findings=tuple(map(finding_for, reasons)),
        closing=(*([cause_section(culprit, sides)] if culprit else []), summary(comparison, sides)),
        exit_floor=0 if first or is_whole else 2,
        result=CompareResult(
            gap_data(first),
            asdict(culprit) if culprit else None,
            comparison.output_differs,
            [record.exit_code for record in records],
            list(dict.fromkeys(item.fault.id for item in used if item.fault)),
            shown(options.html) if options.html else None,
        ),
    )
