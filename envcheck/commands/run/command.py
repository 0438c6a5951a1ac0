"""`envcheck run`: run a command in the target, and report the faults that it really triggers."""

import io
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import Struct

from envcheck.base.errors import EnvcheckError
from envcheck.base.faults import Fault
from envcheck.base.files import check_replaceable, shown
from envcheck.base.names import canonical
from envcheck.base.processes import run_attached
from envcheck.base.report import Report, Rows, lines
from envcheck.base.secret_filter import load_detectors
from envcheck.base.values import replace
from envcheck.base.workspace import workspace
from envcheck.check.observation import Request, Watch
from envcheck.check.probing.observing import observe
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.judge import judge
from envcheck.check.verdict.wording import worded
from envcheck.commands.command import command
from envcheck.commands.context import Context
from envcheck.commands.programs import programs_for
from envcheck.commands.run.auditing import operations_of, reasons_in, summary_of
from envcheck.commands.run.options import RunOptions
from envcheck.commands.run.recording import keep_record
from envcheck.commands.run.saving import save_probes
from envcheck.project.project import Program
from envcheck.project.target.activation import with_activation_scripts
from envcheck.project.target.installed import Inventory
from envcheck.project.target.layout import activated
from envcheck.results.recording.audits import Audit, audit_job, audit_of, joined
from envcheck.results.recording.launching import Launch, Setting, prepared
from envcheck.results.recording.recorder import Recorder
from envcheck.results.recording.streams import Streams
from envcheck.results.recording.triggers import imports_of, traceback_of, watch_job, watch_of
from envcheck.results.recording.unwatched import noticing_unwatched
from envcheck.results.records import Look
from envcheck.results.storing.folder import place_of, records_in
from envcheck.results.storing.record import MOST_KEPT, is_record
from envcheck.solve.candidates import Tree
from envcheck.solve.containment.view import View


class RunResult(Struct, frozen=True):
    """What the command adds to its report. The fields are its JSON keys."""

    command_exit_code: int
    record: str | None
    matches: Rows
    operations: dict[str, Any] | None


@command(RunOptions)
def run(options: RunOptions, context: Context) -> Report:
    """Run a command with this process's streams, watching for known faults. Then probe what it has imported."""
    if options.results_only and not options.record:
        raise EnvcheckError(
            "--results-only needs --record", hint="as in `envcheck run --record results --results-only`"
        )
    if options.write_probes and not options.audit:
        raise EnvcheckError("--write-probes needs --audit", hint="as in `envcheck run --audit --write-probes`")
    planned = [(program, _place_for(program, options)) for program in programs_for(options.command, context)]
    context.policy(scan=False)  # A broken baseline is reported before the command has run for hours.
    inventory = context.inventory()
    faults = [fault for fault in context.catalog.values() if not (fault.is_change or inventory.lacks(fault))]
    runner = context.runner(inventory)
    watched = runner.may_reproduce([fault for fault in faults if fault.watch])
    with ThreadPoolExecutor(1) as pool:  # The project is read while the command runs.
        reading = pool.submit(lambda: context.case(context.declared_if_any(inventory), options.device))
        pool.submit(load_detectors)
        runs = [_run(program, path, options, context, inventory, watched) for program, path in planned]
    ran = next((item for item in runs if item.exit_code), runs[0])
    ran = replace(ran, watch=_joined([item.watch for item in runs]))
    faults = [fault for fault in faults if any(item.has_used(fault, inventory) for item in runs)]
    request = Request([fault for fault in faults if fault.script], device=options.device or context.project.device)
    observation = observe(runner, request)
    sections = [lines(None, *(item.about_record for item in runs if item.about_record))] if options.record else []

    # The project's files only bound the hints here. Comparing with them is `verify`'s job.
    case = replace(reading.result(), faults=faults, asks_code=False)
    verdict = judge(case, replace(observation, watch=ran.watch))
    reasons = [item for item in verdict.reasons if item.fault or item.code in ("import", "gpu")]
    if ran.watch is None or any(item.is_partly_watched for item in runs):
        reasons += map(case.policy.strictly, case.policy.rated([Reason(Why.UNWATCHED)]))
    is_unrecorded = bool(options.record) and not all(item.about_record for item in runs)
    if is_unrecorded:
        reasons += case.policy.rated([Reason(Why.NO_RECORD)])
    audit = joined(item.audit for item in runs)
    if options.audit:
        found = case.policy.rated(reasons_in(audit, context.project.root))
        reasons += case.policy.settled(found, case.policy.comments)
        saved = save_probes(audit, context, inventory) if options.write_probes else ()
        sections += [summary_of(audit), lines(None, *saved)]
    report = worded("run", replace(verdict, reasons=tuple(reasons), remarks=(), requirements=()), observation)
    explained = None
    if ran.traceback:
        from envcheck.commands.explain.command import explanation, read_log  # It is slow to load.

        explained = explanation(*read_log(io.BytesIO(ran.traceback.encode("utf-8", "replace")), context), context)
    matches = explained.data["matches"] if explained else []
    exit_floor = 2 if is_unrecorded or (options.audit and not audit.checked) else report.exit_floor
    return replace(
        report,
        sections=(*sections, *(explained.sections if explained and matches else ())),
        exit_floor=exit_floor,
        result=RunResult(
            ran.exit_code,
            shown(options.record) if options.record and not is_unrecorded else None,
            matches,
            operations_of(audit) if options.audit else None,
        ),
    )


@dataclass
class _Ran:
    """A command that has ended."""

    exit_code: int = 0  # As a shell gives it.
    watch: Watch | None = None  # None if no Python of the target was seen.
    is_partly_watched: bool = False
    imported: frozenset[str] | None = None  # The top-level modules, if every process has told of them.
    traceback: str = ""
    audit: Audit = field(default_factory=Audit)
    about_record: str = ""  # What has become of its record, if it has one.

    def has_used(self, fault: Fault, inventory: Inventory) -> bool:
        """Return whether the program has imported a fault's package, or has tried to, or whether that is not known."""
        package = inventory.by_family.get(fault.package)
        if fault.own or self.imported is None or package is None or not package.modules:
            return True
        return any(module in self.imported or module in self.traceback for module in package.modules)


def _place_for(program: Program, options: RunOptions) -> Path | None:
    """Return the file for a program's record. One of the user's own in that place is an error."""
    if not options.record:
        return None
    path = Path(options.record)
    if not options.command or (program.name and records_in(path)):
        if path.exists() and not path.is_dir():
            hint = "give a folder, or name one program after `--`"
            raise EnvcheckError("the records of all programs need a folder", file=shown(path), hint=hint)
        path = place_of(path, program.name)
    check_replaceable(path, is_record, "a record")
    return path


def _joined(watches: Sequence[Watch | None]) -> Watch | None:
    """Return what was seen in all the programs together. None means that one of them could not be watched."""
    seen = [watch for watch in watches if watch]
    if len(seen) < len(watches):
        return None
    files = [watch.files for watch in seen if watch.files is not None]
    return Watch(
        frozenset.intersection(*(watch.faults for watch in seen)),
        tuple(sighting for watch in seen for sighting in watch.sightings),
        frozenset().union(*files) if len(files) == len(seen) else None,
    )


def _run(
    program: Program,
    path: Path | None,
    options: RunOptions,
    context: Context,
    inventory: Inventory,
    faults: Sequence[Fault],
) -> _Ran:
    """Run the command in the project's own folder."""
    prefix, root = Path(inventory.target.prefix), context.project.root
    variables = activated(prefix, with_activation_scripts(prefix, context.variables))
    own = inventory.python.get(canonical(context.project.own_name or ""))
    own_modules = own.modules if own else ()
    setting = Setting(
        inventory, View(root), program.folder or context.cwd, variables, own_modules=own_modules, is_trial=False
    )
    descriptors = (2 if options.stdout_to_stderr else 1, 2)
    ran = _Ran()

    def start(launch: Launch, streams: Streams | None = None) -> int:
        with noticing_unwatched(inventory.target, launch.agent) as unwatched:
            status = run_attached(
                launch.words, launch.variables, launch.cwd, streams.descriptors if streams else descriptors
            )
        ran.exit_code = 128 - status if status < 0 else status
        ran.watch = watch_of(launch.agent, faults, root)
        ran.imported = imports_of(launch.agent)
        if ran.watch and unwatched.is_set():  # What the other processes have not done clears nothing.
            ran.watch, ran.imported, ran.is_partly_watched = Watch(frozenset(), ran.watch.sightings, None), None, True
        ran.traceback = traceback_of(launch.agent) if status else ""
        if options.audit:
            ran.audit = audit_of(launch.agent)
        return status

    job = watch_job(faults)
    if options.audit:
        job |= audit_job(writes_probes=options.write_probes)
    if path is None:
        with prepared(program.words, replace(setting, variables=variables | dict(program.variables)), job) as launch:
            start(launch)
        return ran
    with workspace() as folder:
        setting.view.reset(Tree())
        recorder = Recorder(setting, folder, context.secrets, descriptors, MOST_KEPT)
        run = recorder.record(program, Look(), start, job)
        if run.record.steps and (not ran.exit_code or any(not step.raised for step in run.record.steps)):
            is_written = keep_record(path, run, program, recorder, variables, results_only=options.results_only)
            ran.about_record = f"Wrote {shown(path)}" if is_written else f"{shown(path)} still holds"
    return ran
