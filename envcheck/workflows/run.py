"""`envcheck run`: run a command in the target, and report the faults that it really triggers."""

import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from envcheck.formats.record import is_record, write_record
from envcheck.host.files import check_replaceable, shown
from envcheck.host.processes import run_attached
from envcheck.model.observation import Request
from envcheck.model.options import RunOptions
from envcheck.model.reasons import Reason, Why
from envcheck.model.report import Report, lines
from envcheck.model.results import RunResult
from envcheck.observe.observing import observe
from envcheck.observe.program import Program
from envcheck.project.context import Context
from envcheck.report.wording import worded
from envcheck.verdict.judge import judge
from envcheck.workflows.command import command
from envcheck.workflows.explain import explanation, read_log


@command(RunOptions)
def run(options: RunOptions, context: Context) -> Report:
    """Run a command with this process's streams, watching the functions of the faults that reproduce in the target."""
    program = Program(options.command, context.project.root, context.cwd, context.variables)
    if options.record:
        check_replaceable(Path(options.record), is_record, "a record")
    context.policy(scan=False)  # A broken baseline is reported before the command has run for hours.
    inventory = context.inventory()
    faults = [fault for fault in context.catalog.values() if not (fault.is_change or inventory.lacks(fault))]
    request = Request([fault for fault in faults if fault.script], device=options.device or context.project.device)
    observation = observe(context.runner(inventory), request)
    present = (context.catalog[result.id] for result in observation.probes if result.status == "reproduced")
    launch = partial(run_attached, stdout_to_stderr=options.stdout_to_stderr)
    with ThreadPoolExecutor(1) as pool:  # The project is read while the command runs.
        reading = pool.submit(lambda: context.case(context.declared_if_any(inventory), options.device))
        ran = program.run(inventory, launch, [fault for fault in present if fault.watch], trace=bool(options.record))
    sections = []
    if options.record:
        write_record(Path(options.record), ran.record)
        sections.append(lines(None, f"Wrote {shown(options.record)}"))

    # The project's files only bound the hints here. Comparing with them is `verify`'s job.
    case = replace(reading.result(), faults=faults, asks_code=False)
    verdict = judge(case, replace(observation, watch=ran.watch))
    reasons = [item for item in verdict.reasons if item.fault or item.code in ("import", "gpu")]
    if ran.watch is None:
        reasons += map(case.policy.strictly, case.policy.rated([Reason(Why.UNWATCHED)]))
    report = worded("run", replace(verdict, reasons=tuple(reasons), remarks=(), requirements=()), observation)
    explained = (
        explanation(*read_log(io.BytesIO(ran.traceback.encode("utf-8", "replace")), context), context)
        if ran.traceback
        else None
    )
    matches = explained.data["matches"] if explained else []
    return replace(
        report,
        sections=(*sections, *(explained.sections if explained and matches else ())),
        exit_floor=2 if options.record and ran.watch is None else report.exit_floor,
        result=RunResult(ran.exit_code, shown(options.record) if options.record else None, matches),
    )
