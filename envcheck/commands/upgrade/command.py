"""`envcheck upgrade`: move the pins and the lock to the newest stack that gives the same results."""

import contextlib
import math
import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from envcheck.base import machine
from envcheck.base.errors import EnvcheckError, OutOfTrials
from envcheck.base.files import shown
from envcheck.base.names import module_name
from envcheck.base.report import Report, Target, lines
from envcheck.base.text import command_line, short_digest, some
from envcheck.base.values import replace
from envcheck.check.declared import nearest_of_its_set, sources_of
from envcheck.check.project_files import files_to_lock
from envcheck.check.verdict.wording import finding_for
from envcheck.commands.command import command
from envcheck.commands.compare.command import settled_differences, unsteady_reasons
from envcheck.commands.compare.report import ProgramCompared, advice_on
from envcheck.commands.context import Context
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.lock.solving import resolver_for
from envcheck.commands.lock.starting import job_for, start_job
from envcheck.commands.programs import programs_for
from envcheck.commands.sessions import (
    comparer_for,
    locked_stack,
    releases_for,
    sandbox_for,
    supply_for,
    telling_what_is_known,
)
from envcheck.commands.upgrade import start, writing
from envcheck.commands.upgrade.findings import Judgement
from envcheck.commands.upgrade.fixing import ProjectCode
from envcheck.commands.upgrade.holding_back import NewestStacks, UpgradeSearch
from envcheck.commands.upgrade.journal import complete, content_of, write_together
from envcheck.commands.upgrade.judging import UpgradeJudge, modules_at
from envcheck.commands.upgrade.not_run import breaks_in
from envcheck.commands.upgrade.options import UpgradeOptions
from envcheck.commands.upgrade.porting.from_releases import ReleaseReader
from envcheck.commands.upgrade.porting.porter import Porter
from envcheck.commands.upgrade.project_tools import program_of
from envcheck.commands.upgrade.report import Upgraded, UpgradeResult, upgrade_report
from envcheck.project.formats.documents import read_lock
from envcheck.project.locks import Lock
from envcheck.project.project import Program, Project
from envcheck.project.target.installed import Inventory
from envcheck.results.comparison import Difference, Tolerance
from envcheck.results.records import Run
from envcheck.search.budget import Budget
from envcheck.search.comparer import Compared
from envcheck.search.moving import PYTHON, packages_by_key
from envcheck.search.session import BudgetSpent, Session
from envcheck.search.steering import KnownFaults
from envcheck.solve.candidates import Candidate, Installed
from envcheck.solve.locks.installing import for_this_machine
from envcheck.solve.locks.job import Job
from envcheck.solve.locks.selection import own_project
from envcheck.solve.pythons import Pythons
from envcheck.solve.releases.calendar import IndexCalendar
from envcheck.solve.releases.searching import Searcher
from envcheck.solve.sandbox import Sandbox
from envcheck.solve.snapshot import stack_of_environment, stack_of_lock
from envcheck.solve.solution import Solution
from envcheck.solve.supply import Supply


@command(UpgradeOptions)
def upgrade(options: UpgradeOptions, context: Context) -> Report:
    """Find the newest stack on which the programs give the same results, and write its pins and its lock."""
    if not 0 < options.time_limit < math.inf:
        raise EnvcheckError("a time must be positive", hint="as in --time-limit 600")
    if not options.dry_run and (finished := complete(context.project.root)):
        written = [shown(path) for path in finished]
        said = lines(
            None, f"Completed an upgrade that was cut short: wrote {some(written)}. Next, run `envcheck sync`."
        )
        return Report("upgrade", closing=(said,), result=UpgradeResult(written=written))
    programs = programs_for(options.command, context)
    job = _job(options, context)
    with job.secrets.hidden_in_errors(), sandbox_for(context, in_place=options.in_place) as sandbox:
        return _Upgrade(options, context, job, programs, sandbox).run()


def _job(options: UpgradeOptions, context: Context) -> Job:
    paths = _sources(context.project)
    chosen = LockOptions(paths, channels=options.channels, override_channels=options.override_channels, refresh=True)
    job = start_job(paths, chosen, context)
    if job.earlier and job.locks:  # The programs run on the build that this machine has, and the others follow it.
        lock = for_this_machine(job.earlier, context.project, context.cache).lock
        with contextlib.suppress(EnvcheckError):
            lock = nearest_of_its_set(lock, context.inventory(guess=False))
        job = job_for(job.manifest, job.sources, Path(lock.file), lock, chosen, context)
    writing.refuse_hashes(job.manifest)
    if options.in_place and (options.fix or job.managed):
        raise EnvcheckError(
            "--fix, uv, pixi and Poetry need a copy of the project to work in", hint="leave out --in-place"
        )
    if job.managed:
        program_of(job.managed.format)
    return job


def _sources(project: Project) -> list[Path]:
    """Return the files that envcheck's own lock was made from, which may be none, else those that `lock` would take."""
    path = project.find(["conda-lock.yml", "pylock.toml"])
    if path and not project.files:
        lock = read_lock(path)
        if lock.provenance and (lock.sources or any("ran" in proof for proof in lock.provenance.proof.values())):
            return [source for source in sources_of(lock) if source.is_file()]
    try:
        return files_to_lock(project)
    except EnvcheckError:
        if path is None:
            raise
        return []


class _Upgrade:
    """One call of the command, from the reference to the report."""

    def __init__(
        self, options: UpgradeOptions, context: Context, job: Job, programs: Sequence[Program], sandbox: Sandbox
    ) -> None:
        self.options, self.context, self.job, self.sandbox = options, context, job, sandbox
        self.root = context.project.root
        paths: list[Path | str] = [job.path, *job.manifest.files, *job.manifest.included]
        if job.earlier:
            paths.append(job.earlier.file)
        paths += [job.path.with_name(name) for name in job.locks.values()]
        paths += [folder / ".python-version" for folder in context.project.folders]
        self.before = {Path(os.path.abspath(path)): content_of(Path(path)) for path in paths}
        resolver = resolver_for(replace(job, refresh=False), None, sandbox, context.cache)
        self.resolver = replace(resolver, mend_names=bool(job.before.relaxed))
        self.budget = Budget(seconds=options.time_limit)
        self.reference = self._reference()
        self.session = self._session(self.reference.supply)
        providers = {module_name(name): name for name in self.reference.stack.by_family}
        self.searcher = Searcher(
            job.case.histories, self.session.supply.options, options.progress, context.cache, providers
        )
        self.judge = self._judge(programs)

    def run(self) -> Report:
        job, reference, options = self.job, self.reference.stack, self.options
        stacks = NewestStacks(
            self.session,
            reference,
            start.wanted_lines(job, reference, machine.this_platform()),
            KnownFaults([fault for fault in job.case.faults if fault.is_fault], job.case.policy, machine.cpu()[1], {}),
            start.fixed_keys(reference, options.keep, options.only),
            start.pythons_to_try(job, reference),
        )
        code = ProjectCode(self.root, self._checked_runs(), dict(reference.versions))
        controls = [ProgramCompared(*pair, self.root) for pair in self.judge.steadied().items()]
        if refusal := self._refusal_of_chance(controls):
            return refusal
        code.said += [run.said for run in code.runs]
        if options.fix:
            if not (options.force or options.dry_run):
                code.refuse_uncommitted()
            self.before |= {self.root / name: file.content for name, file in code.originals.items()}
        judge = partial(_judged_and_noted, self.judge, code)
        porter = Porter(judge, partial(code.proposals, self.searcher))
        imported = {name for run in code.runs for name in run.record.imported}
        search = UpgradeSearch(stacks, releases_for(self.resolver), judge, porter if options.fix else None, imported)
        with telling_what_is_known(partial(_known_so_far, search), self.context):
            found, is_complete = self._search(search)
        self.budget.lift()  # What was found is worth confirming, however late it is.
        holds = [replace(hold, bad=self.judge(hold.bad.candidate, locates=True)) for hold in search.holds.values()]
        outcome = Upgraded(job, stacks, code, holds, self.session.history, is_complete, options.dry_run, options.fix)
        held = dict.fromkeys(item.hold.condition for program in controls for item in program.compared.unsteady)
        outcome = replace(outcome, held=list(held), warnings=unsteady_reasons(controls, self.context))
        if found is None or not search.moved_in(_stack_of(found)):
            return upgrade_report(outcome)
        files, confirmed = self._confirmed(found, search)
        others, unlike = writing.other_locks(job, _stack_of(confirmed), self.context, self.sandbox)
        files |= others
        outcome = replace(outcome, warnings=[*outcome.warnings, *job.case.policy.rated(unlike)])
        reader = ReleaseReader(self.searcher, reference.versions, _stack_of(confirmed).stack.versions)
        outcome = replace(outcome, breaks=list(breaks_in(self.context.usage, code, job.case.histories, reader)))
        if not options.dry_run:
            write_together(self.root, {path: (self.before.get(path, b""), content) for path, content in files.items()})
        reasons = porter.reasons.get(found.candidate.tree, ())
        return upgrade_report(replace(outcome, confirmed=confirmed, files=list(files), proposals=reasons))

    def _session(self, own: Supply) -> Session:
        """Return a session that has the project's channels and indexes, and what the reference brings of its own."""
        resolver = replace(self.resolver, pythons=own.pythons)
        supply = resolver.supply_for(self.job.manifest.requirements)
        supply = replace(supply, options=tuple(dict.fromkeys([*supply.options, *own.options])))
        return Session(self.sandbox, resolver, supply, self.budget, self.options.progress)

    def _supply_with(self, *targets: Target) -> Supply:
        supply = supply_for([self.job.earlier] if self.job.earlier else [], self.context)
        return replace(supply, pythons=Pythons(targets, self.options.progress)) if targets else supply

    def _reference(self) -> start.Reference:
        """Return what the user really runs: their environment, else a lock that fits the files, else the pins."""
        job, context = self.job, self.context
        inventory = None
        if context.named_target:
            inventory = context.inventory()
        else:
            with contextlib.suppress(EnvcheckError):
                inventory = context.inventory(guess=False)
        locked = self._locked(job.earlier) if job.earlier else None
        if inventory and (installed := self._installed(inventory, locked)):
            return installed
        if job.earlier and locked and start.meets_the_files(locked, job):
            return start.Reference(locked, Candidate(job.earlier.file, locked), self._supply_with())
        python, supply = None, self._supply_with()
        if chosen := start.python_file(job):
            python = chosen[1]
        elif inventory and context.named_target:
            python, supply = inventory.target.version, self._supply_with(inventory.target)
        session = self._session(supply)
        searcher = Searcher(job.case.histories, session.supply.options, self.options.progress, context.cache)
        pinned = start.by_pins(job, session, IndexCalendar(searcher), python)
        return start.Reference(pinned, Candidate("the exact pins", pinned), supply)

    def _installed(self, inventory: Inventory, locked: Solution | None) -> start.Reference | None:
        """Return an environment as the reference, if it is the project's and is not simply its lock."""
        job, prefix = self.job, Path(inventory.target.prefix)
        stack = stack_of_environment(inventory, from_pypi=not job.manifest.conda)
        is_in_project = prefix.is_relative_to(self.root) or inventory.target.prefix == str(job.case.project.prefix)
        if stack.is_conda != job.manifest.conda or not (job.sources or is_in_project):
            return None
        if locked and not self.context.named_target and not start.other_releases(stack, locked):
            return None
        if start.is_the_projects(inventory, job):
            candidate = Candidate(shown(prefix), Installed(inventory.target.python))
            return start.Reference(stack, candidate, self._supply_with(inventory.target))
        if is_in_project and (drifted := start.in_other_versions(inventory, job)):
            raise EnvcheckError(
                f"{shown(prefix)} has another release of {some(drifted, 3)} than the project asks for, "
                "so it is not clear which results are to be kept",
                hint=f"run `envcheck verify --prefix {shown(prefix)}`, and mend the environment or the file",
            )
        return None

    def _locked(self, lock: Lock) -> Solution:
        """Another tool's lock serves many Pythons, of which the project may have chosen one."""
        if lock.provenance is None and (chosen := start.python_file(self.job)):
            return stack_of_lock(lock, self.resolver.pythons.find(chosen[1]).version)
        return locked_stack(lock, self.context)

    def _judge(self, programs: Sequence[Program]) -> UpgradeJudge:
        context, usage = self.context, self.context.usage

        def errors_in(program: Program, compared: Compared) -> list[Difference]:
            settled = settled_differences([ProgramCompared(program, compared, self.root)], context)
            return [difference for _, difference, reason in settled if reason.severity == "error"]

        sources = Lock(str(self.job.path), "", (), sources=tuple(map(os.path.abspath, self.job.sources)))
        return UpgradeJudge(
            self.reference.candidate,
            {item: comparer_for(item, self.session, Tolerance(), context, self.options.in_place) for item in programs},
            errors_in,
            self.job.case.histories,
            lambda file, line: modules_at(usage, shown(self.root / file), line),
            own_project(sources, ()),
        )

    def _checked_runs(self) -> list[Run]:
        runs = self.judge.runs()
        for run in runs:
            if run.was_stopped:
                raise OutOfTrials("the program did not end within the time limit", hint="raise --time-limit")
            if run.record.exit_code:
                raise EnvcheckError(
                    f"the program fails on {self.reference.candidate.label}, so it has no results to keep",
                    detail="\n".join(run.said.split("\n")[-8:]) or run.record.error,
                    hint=f"bring it back to life first: `envcheck revive -- {command_line(run.record.command)}`",
                )
        return runs

    def _refusal_of_chance(self, controls: Sequence[ProgramCompared]) -> Report | None:
        """Return a report if the reference does not agree with itself."""
        reasons = [reason for *_, reason in settled_differences(controls, self.context) if reason.severity == "error"]
        unchecked = [item.named(text) for item in controls for text in item.compared.comparison.unchecked]
        if unchecked and not reasons:
            hint = "leave the file out with `ignore` under [programs], or write it in a format that can be read"
            if "kept result" in unchecked[0]:
                hint = advice_on(unchecked[0])
            raise EnvcheckError(f"cannot compare {unchecked[0]}", hint=hint)
        if not reasons:
            return None
        said = lines(None, "The results vary by themselves, so no upgrade can be judged. Nothing was changed.")
        return Report("upgrade", findings=tuple(map(finding_for, reasons)), closing=(said,), result=UpgradeResult())

    def _search(self, search: UpgradeSearch) -> tuple[Judgement | None, bool]:
        try:
            if not search.moved_in(search.stacks.within({})):
                return None, True
            return search.run(), True
        except BudgetSpent as error:
            if search.best is None:
                error.message = "the time limit was reached before any newer stack was found to give the same results"
                error.hint = "raise --time-limit, or move one package with --only NAME"
                raise
            return search.best, False

    def _confirmed(self, found: Judgement, search: UpgradeSearch) -> tuple[writing.Files, Judgement]:
        """Return the files to write, and the full comparison of their stack in a clean install."""
        job, stack, tree = self.job, _stack_of(found), found.candidate.tree
        files = writing.edited_sources(job, stack)
        if job.managed:
            moved = [packages_by_key(stack)[key] for key in search.moved_in(stack) if key != PYTHON]
            lock, stack = writing.managed_lock(
                job, job.managed, files, moved, stack, self.sandbox.project, self.session.supply.pythons
            )
        else:
            lock = writing.own_lock(job, stack, self.reference.stack, self._proof(), self.session)
        self.sandbox.forget()
        confirmed = self.judge(
            Candidate("the final stack in a clean install", stack, replace(tree, repetition=2)), locates=True
        )
        if not confirmed.is_same:
            failure = confirmed.failures[0]
            raise OutOfTrials(
                "the stack that was found does not give the same results in a clean install, so nothing was changed",
                file=failure.reason.file and shown(self.root / failure.reason.file),
                line=failure.reason.line,
                detail=f"{failure.reason.subject}: {failure.reason.expected} → {failure.found}",
                hint="check that the program gives the same results every time",
            )
        return files | lock | {self.root / name: content for name, content in tree.edits}, confirmed

    def _proof(self) -> dict[str, Any]:
        commands = "\n".join(command_line(program.words) for program in self.judge.comparers)
        proof = {
            "status": "proved",
            "results": "the same as before the upgrade",
            "command_digest": short_digest(commands),
        }
        if any("ran" in earlier for earlier in self.job.before.proof.values()):
            proof["ran"] = "to its end"
        return proof


def _known_so_far(search: UpgradeSearch) -> Iterator[str]:
    for hold in search.holds.values():
        failure = hold.bad.failures[0]
        yield f"{hold.name} stays at {hold.version}: on {hold.first_bad}, {failure.reason.subject} is {failure.found}"
    if search.best:
        yield f"{search.best.candidate.label} gives the same results"
    yield "No package has moved, and nothing was written."


def _judged_and_noted(judge: UpgradeJudge, code: ProjectCode, candidate: Candidate) -> Judgement:
    found = judge(candidate)
    if found.is_same:
        code.note_good(found)
    return found


def _stack_of(found: Judgement) -> Solution:
    assert isinstance(found.candidate.stack, Solution)
    return found.candidate.stack
