"""`envcheck compare`: run a program in two environments, or read records, and say whether its results are the same."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins

from envcheck.base.errors import EnvcheckError
from envcheck.base.faults import Stack
from envcheck.base.files import check_replaceable, shown, write_text
from envcheck.base.report import Report, Rows, lines
from envcheck.base.text import count
from envcheck.base.usage import ignore_comments
from envcheck.base.values import replace
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.baseline import entry_for
from envcheck.check.verdict.changes import change_reasons, crossed
from envcheck.check.verdict.wording import finding_for
from envcheck.commands.command import command
from envcheck.commands.compare.cause import find_culprit
from envcheck.commands.compare.conditions import beside_the_code, cause_section, conditions_that_differ
from envcheck.commands.compare.options import CompareOptions
from envcheck.commands.compare.page import is_page, page
from envcheck.commands.compare.report import (
    Culprit,
    ProgramCompared,
    change_in,
    results_section,
    summary,
)
from envcheck.commands.compare.sides import Plan, as_side, is_recorded, plan_for, read_side
from envcheck.commands.context import Context
from envcheck.commands.sessions import comparer_for, sandbox_for, supply_for, telling_what_is_known, trials_so_far
from envcheck.project.address_variables import AddressVariables
from envcheck.project.formats.baseline import add_to_baseline
from envcheck.project.locks import Lock
from envcheck.results.comparison import Difference, Tolerance
from envcheck.results.conditions.cures import cure_for
from envcheck.search.comparer import Compared, Comparer
from envcheck.search.holding import compare_held
from envcheck.search.oracles.results import refuse_outage
from envcheck.search.session import Session
from envcheck.solve.candidates import Candidate, Tree
from envcheck.solve.git import commit_in


class CompareResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    first_difference: Mapping[str, Any] | None
    cause: Mapping[str, Any] | None
    output_differs: bool
    exit_codes: Sequence[int]
    changes_crossed: Sequence[str]
    html: str | None
    differences: Rows = ()
    results: Rows = ()
    unchecked: Sequence[str] = ()
    accepted: int = 0
    conditions: Rows = ()
    held: Sequence[str] = ()


@command(CompareOptions)
def compare(options: CompareOptions, context: Context) -> Report:
    """Compare a program's results on two sides: environments, interpreters, locks, or records of `run`."""
    labels = [os.fspath(options.first), os.fspath(options.second)]
    _refuse_nonsense(options, [is_recorded(label) for label in labels])
    context.policy(scan=False)  # A broken baseline is reported before the program has run for hours.
    tolerance = Tolerance(options.rtol, options.atol)
    with sandbox_for(context, in_place=options.in_place) as sandbox, contextlib.ExitStack() as stack:
        found = [read_side(label, sandbox.folder, context) for label in labels]
        locks = [item for item in found if isinstance(item, Lock)]
        stack.enter_context(AddressVariables.named_in(locks, context.environ).hidden_in_errors())
        session = Session(sandbox, supply=supply_for(locks, context), progress=options.progress)
        a, b = (as_side(label, item, context) for label, item in zip(labels, found, strict=True))
        if options.rev and isinstance(a, Candidate):
            commit_in(context.project.root, options.rev)
            labels[0] += f" at {options.rev}"
            a = replace(a, label=labels[0], tree=Tree(options.rev))
        elif isinstance(a, Candidate) and isinstance(b, Candidate) and a.identity == b.identity:
            b = replace(b, tree=Tree(repetition=2))

        plan = plan_for(options.command, (a, b), context)
        comparers = [comparer_for(pair[0], session, tolerance, context, options.in_place) for pair in plan.pairs]
        programs = _compared(plan, comparers, context)
        culprit, reasons = None, []
        if options.find_cause:
            try:
                culprit = find_culprit(programs, comparers, sandbox, context)
            except EnvcheckError as error:
                advice = "a build, the code, the data or a variable may be the cause; `envcheck diff` shows the builds"
                reasons.append(
                    Reason(Why.NO_CAUSE, facts={"detail": error.message, "advice": advice}, found=error.detail)
                )
        report = _report(programs, plan.unchecked, labels, culprit, reasons, options, context)
        if options.html:
            write_text(Path(options.html), page(report, programs, context.secrets))
            report = replace(report, closing=(*report.closing, lines(None, f"Wrote {shown(options.html)}")))
    return report


def _refuse_nonsense(options: CompareOptions, records: Sequence[bool]) -> None:
    if all(records) and options.command and not options.find_cause:
        raise EnvcheckError("two records leave nowhere to run the command", hint="leave the command out")
    if options.rev and (records[0] or options.find_cause):
        raise EnvcheckError(
            "--rev needs an environment or a lock as side A, and no --find-cause", hint="leave one of them out"
        )
    if not all(0 <= value < float("inf") for value in (options.rtol or 0, options.atol or 0)):
        raise EnvcheckError("a tolerance must be a number that is not negative", hint="as in --rtol 1e-6")
    if options.html:
        check_replaceable(Path(options.html), is_page, "a page")


def _compared(plan: Plan, comparers: Sequence[Comparer], context: Context) -> list[ProgramCompared]:
    programs: list[ProgramCompared] = []

    def known() -> Iterator[str]:
        yield from trials_so_far(comparers[0].session)
        for item in programs:
            for state in item.compared.comparison.results:
                yield f"{item.named(state.name)}: {'the same' if state.status == 'same' else change_in(state)}"

    with telling_what_is_known(known, context):
        for (program, a, b), comparer in zip(plan.pairs, comparers, strict=True):
            programs.append(ProgramCompared(program, compare_held(comparer, a, b), context.project.root))
            _refuse_two_failures(programs[-1].compared)
            _refuse_outages(programs[-1].compared)
    return programs


def _refuse_outages(compared: Compared) -> None:
    """A download that has failed on one side is no difference between the sides."""
    for run in compared.runs:
        if not run.record.has_passed_a_test:
            refuse_outage(run)


def _refuse_two_failures(compared: Compared) -> None:
    """A program that fails on both sides has not given its results, so their agreement would say nothing."""
    has_failed = [run.record.exit_code and not run.record.has_passed_a_test for run in compared.runs]
    if all(has_failed) and not compared.comparison.errors:
        last = compared.runs[1]
        message = "the command fails on both sides, with no difference before that"
        raise EnvcheckError(
            message,
            detail="\n".join(last.said.split("\n")[-8:]) or last.record.error,
            hint="make it work on one side first",
        )


def settled_differences(
    programs: Sequence[ProgramCompared], context: Context, advice: str = ""
) -> list[tuple[ProgramCompared, Difference, Reason]]:
    """Return each difference with its reason. One that a comment or the baseline accepts is a note."""
    found = [(item, difference) for item in programs for difference in item.compared.comparison.errors]
    reasons = settled([(difference, item.reason(difference, advice)) for item, difference in found], context)
    return [(*pair, reason) for pair, reason in zip(found, reasons, strict=True)]


def unsteady_reasons(programs: Sequence[ProgramCompared], context: Context) -> Sequence[Reason]:
    """Return a warning for each line at which a held condition matters."""
    pairs = [(item.difference, program.unsteady(item)) for program in programs for item in program.compared.unsteady]
    return settled(pairs, context)


def settled(found: Sequence[tuple[Difference, Reason]], context: Context) -> Sequence[Reason]:
    """Rate the reasons for some differences, by the comments on their lines too."""
    comments = {}
    for difference, reason in found:
        ids = [name for names in ignore_comments(difference.gap.code).values() for name in names]
        comments[reason.file or "", reason.line or 0] = ids
    policy = context.policy(scan=False)
    return policy.settled(policy.rated(reason for _, reason in found), comments)


def _report(
    programs: Sequence[ProgramCompared],
    left_out: Sequence[str],
    labels: Sequence[str],
    culprit: Culprit | None,
    more: Sequence[Reason],
    options: CompareOptions,
    context: Context,
) -> Report:
    advice = ""
    if culprit and culprit.pin:
        advice = f"pin `{culprit.pin}`"
    elif culprit and culprit.condition:
        first = next(error for item in programs for error in item.compared.comparison.errors if not error.is_random)
        advice = cure_for(culprit.condition, first.gap.code) or "`envcheck vary` finds variables that hold the results"
    elif not (options.find_cause or options.rev):
        advice = "add --find-cause to find the package or the condition"
    differences = settled_differences(programs, context, advice)
    accepted = [reason for *_, reason in differences if options.accept and reason.severity == "error"]
    if accepted:
        add_to_baseline(context.project.baseline_file, map(entry_for, accepted))
        differences = settled_differences(programs, context, advice)
    errors = [item.data(difference) for item, difference, reason in differences if reason.severity == "error"]

    changes = _changes_crossed(programs, context)
    advice = "`envcheck run --record FOLDER` records every one of the [programs]"
    lacking = [Reason(Why.NOT_COMPARED, facts={"detail": text, "advice": advice}) for text in left_out]
    own = [reason for item in programs for reason in item.remarks()]
    remarks = context.policy(scan=False).rated([*own, *lacking, *more, *changes])
    remarks += unsteady_reasons(programs, context)
    unchecked = [item.named(text) for item in programs for text in item.compared.comparison.unchecked]
    unchecked += left_out
    states = [(item, state) for item in programs for state in item.compared.comparison.results]
    failed = [item for item in programs if any(run.record.exit_code for run in item.compared.runs)]
    cause = to_builtins(culprit) if culprit else None
    html = shown(options.html) if options.html else None
    result = CompareResult(
        first_difference=min(errors, key=lambda item: item["kind"] == "random", default=None),
        cause=cause,
        output_differs=any(state.status != "same" and re.match(r"stdout|cell \d", state.name) for _, state in states),
        exit_codes=[run.record.exit_code for run in [*failed, *programs][0].compared.runs],
        changes_crossed=list(dict.fromkeys(item.fault.id for item in changes if item.fault)),
        html=html,
        differences=errors,
        results=[{"name": item.named(state.name), "status": state.status} for item, state in states],
        unchecked=unchecked,
        accepted=len(differences) - len(errors),
        conditions=conditions_that_differ(programs),
        held=list(dict.fromkeys(held.hold.condition for item in programs for held in item.compared.unsteady)),
    )
    closing = [beside_the_code(programs)] if any(item["kind"] != "random" for item in errors) else []
    if culprit:
        closing.append(cause_section(culprit, labels))
    closing.append(summary(programs, labels, _verdict(result)))
    if accepted:
        closing.append(lines(None, f"Wrote {shown(context.project.baseline_file)}: review it, and commit it"))
    exit_floor = 2 if unchecked and not errors else 0
    return Report(
        "compare",
        findings=tuple(map(finding_for, [*(reason for *_, reason in differences), *remarks])),
        sections=(results_section(programs),),
        closing=tuple(closing),
        exit_floor=exit_floor,
        result=result,
    )


def _verdict(result: CompareResult) -> str:
    if any(item["results"] for item in result.differences):
        return "The results are not the same."
    if result.differences:
        return "The values are not the same."
    if result.unchecked:
        return "Nothing differs, but not everything could be compared."
    if result.accepted:
        return f"The results are the same, apart from {count(result.accepted, 'accepted difference')}."
    if result.held:
        return f"The results are the same, with {' and '.join(result.held)} held."
    return "The results are the same."


def _changes_crossed(programs: Sequence[ProgramCompared], context: Context) -> list[Reason]:
    """Return the intended changes between the two stacks, where the code that ran uses them."""
    before, after = (Stack(run.record.packages | {"python": run.record.python}) for run in programs[0].compared.runs)
    changes = crossed(context.catalog.values(), before, after)
    if not changes:
        return []
    ran = {shown(item.root / name) for item in programs for run in item.compared.runs for name in run.record.sources}
    return [item for item in change_reasons(changes, before, after, context.usage) if item.file in ran]
