"""Find the known-good packages for one platform: relax, steer, revive and prove."""

import datetime
import re
from collections.abc import Sequence

from msgspec import Struct

from envcheck.base import machine
from envcheck.base.errors import EnvcheckError, InstallFailed, NoSolution, OutOfTrials
from envcheck.base.files import shown
from envcheck.base.processes import shell_command
from envcheck.base.values import replace
from envcheck.check.builds import CPU
from envcheck.check.drift.staleness import for_platform
from envcheck.check.reasons import Reason, Verdict, Why
from envcheck.check.tracebacks.causes import causes_in
from envcheck.check.verdict.judge import Case
from envcheck.check.verdict.names import is_side_code
from envcheck.commands.lock.builds import build_cautions, cost_of_driver, missing_index, with_changed_builds
from envcheck.commands.lock.floors import cost_of_floor, floor_hint
from envcheck.commands.lock.proving import proved_stack
from envcheck.project.formats.relaxed import added_lines, with_changes
from envcheck.project.locks import Change
from envcheck.project.requirements import Manifest, Requirement
from envcheck.search.budget import Budget
from envcheck.search.name_needs import NameNeeds
from envcheck.search.oracles.command import CommandOracle
from envcheck.search.oracles.imports import ImportsOracle
from envcheck.search.oracles.proof import Proof, ProofOracle
from envcheck.search.relaxing.lookups import IndexLookups
from envcheck.search.relaxing.mending import MENDED_NEEDS, mended_needs, name_the_line
from envcheck.search.relaxing.relaxer import Relaxer
from envcheck.search.session import Oracle, Session
from envcheck.search.steering import KnownFaults, Unavoidable
from envcheck.search.working_stack import NoStackWorks, WorkingStackSearch
from envcheck.solve.candidates import Candidate
from envcheck.solve.explainer import Explainer
from envcheck.solve.locks.job import Job
from envcheck.solve.resolver import Resolver
from envcheck.solve.sandbox import Sandbox
from envcheck.solve.solution import Held, Solution, SolveRequest

MAX_TRIALS = 40
SEARCH_SECONDS = 1200
COMMAND_SECONDS = 1800


class Locked(Struct, frozen=True):
    """The result for one platform."""

    solution: Solution
    proof: Proof
    changes: Sequence[Change] = ()
    held: Sequence[Held] = ()
    cautions: Sequence[Reason] = ()


class Refused(Exception):
    """The code cannot run on any stack that the project allows."""

    def __init__(self, reasons: Sequence[Reason]) -> None:
        self.reasons = reasons


def lock_platform(job: Job, resolver: Resolver, sandbox: Sandbox) -> Locked:
    """Return the known-good solution. Raises `Unavoidable` if every solution has an error."""
    mends_names = job.relax or any(item.before == MENDED_NEEDS for item in job.before.relaxed)
    resolver = replace(resolver, mend_names=mends_names)
    session = Session(sandbox, resolver, progress=resolver.progress)
    wanted = for_platform(job.manifest.requirements, resolver.platform)
    try:
        changes, wanted = _relaxed(job, resolver, session)
        session = replace(session, supply=resolver.supply_for(wanted), budget=Budget(MAX_TRIALS, SEARCH_SECONDS))
        locked = _search(job, resolver, session, wanted)
        solution = locked.solution
        changes += mended_needs(session, resolver, wanted, solution)
        held = [
            *cost_of_floor(session, resolver, wanted, solution),
            *cost_of_driver(session, resolver, wanted, solution),
        ]
        changes = with_changed_builds(changes, solution, resolver.platform)
        return Locked(solution, locked.proof, changes, [*locked.held, *held], list(build_cautions(solution, resolver)))
    except NoStackWorks as error:
        raise _explained(error, job.case) from error
    except Unavoidable as error:
        error.platform, error.requirements = resolver.platform, wanted
        raise
    except (NoSolution, InstallFailed) as error:
        _add_hint(error, job, session, resolver, wanted)
        raise


def _explained(error: NoStackWorks, case: Case) -> Exception:
    reason = error.failure.reason
    if error.pythons:
        cause = reason.cause or next(iter(causes_in(error.failure.log, case.histories)), None)
        reason = replace(reason, why=Why.NEEDS_PYTHON, cause=cause, facts={"python": error.pythons[-1]})
        return Refused(case.policy.rated([reason]))
    if other := error.obstacle:
        message = f"{other.problem}, which no other stack would mend"
        file = shown(other.file) if other.file else reason.file
        return OutOfTrials(
            message, detail=error.failure.ending, file=file, line=other.line or reason.line, hint=other.hint
        )
    message = "found no stack on which the code works, though one may exist"
    hint = "check that the failure is not the code's own; pin what you know, or pass --no-prove"
    return OutOfTrials(message, detail=error.failure.ending, file=reason.file, line=reason.line, hint=hint)


def _add_hint(
    error: EnvcheckError, job: Job, session: Session, resolver: Resolver, wanted: Sequence[Requirement]
) -> None:
    usual = "loosen the pins named above"
    if not job.relax:
        usual += ", or let `envcheck lock --relax` move them to the nearest that solve"
        name_the_line(error, wanted)
        missing_index(error, wanted)
        if absent := re.fullmatch(r"No candidates were found for ([\w.-]+) .*", (error.detail or "").strip()):
            usual = f"if another channel has that {absent[1]}, add it; else {usual}"
    if "__cuda" in (error.detail or "") and resolver.system.wish == CPU:
        error.hint = "these need a GPU driver, so they have no place in a lock for the CPU: take them out of the file"
    elif "__cuda" in (error.detail or "") and not resolver.system.virtual_cuda:
        error.hint = "these need a GPU driver; to lock for another machine, give its CUDA version, as in --cuda 12.8"
    else:
        error.hint = floor_hint(session, resolver, wanted) or error.hint or usual


def _relaxed(job: Job, resolver: Resolver, session: Session) -> tuple[list[Change], list[Requirement]]:
    """What `--relax` changed for the earlier lock still holds for the lines that are unedited."""
    platform = resolver.platform
    declared = for_platform(job.manifest.requirements, platform)
    current = {(platform, item.manager, item.identity) for item in declared}
    changes = [item for item in job.before.relaxed if (item.platform, item.manager, item.before) in current]
    wanted = for_platform(with_changes(declared, changes, platform), platform)
    if job.relax and not (changes and session.solution(SolveRequest(tuple(wanted)))):
        relaxer = Relaxer(session, IndexLookups(resolver), platform, job.case.policy.usage, resolver.python)
        changes = relaxer.run(declared)
    changes += [item for item in job.before.relaxed if item.platform == platform and not item.before]
    added = added_lines(changes, platform, job.path.parent)
    return changes, [*for_platform(with_changes(declared, changes, platform), platform), *added]


def _search(job: Job, resolver: Resolver, session: Session, wanted: list[Requirement]) -> Locked:
    case = job.case
    is_native = resolver.platform == machine.this_platform()
    kept = Solution(tuple(item for item in resolver.keep if not resolver.is_updated(item)), "").stack.versions
    faults = [fault for fault in case.faults if fault.is_fault]
    known = KnownFaults(faults, case.policy, machine.cpu()[1] if is_native else None, kept)

    today = job.as_of or datetime.datetime.now(datetime.UTC)
    needs = NameNeeds(case.histories, wanted, resolver.python or None)
    reader = Explainer(case.histories, resolver)
    revival = WorkingStackSearch(session, tuple(wanted), needs, known, (), today, reader, case.policy.usage.local)
    own_name = job.manifest.project or case.project.own_name
    with resolver.progress.step(f"Solving for {resolver.platform}"):
        revival.gather_needs(case.policy.usage, lambda file: is_side_code(file, own_name))
    set_aside = tuple(case.policy.rated(revival.needs.set_aside))
    if refusals := [item for item in set_aside if item.severity == "error"]:
        raise Refused(refusals)

    manifest = Manifest(("the project",), job.manifest.conda, tuple(wanted), overrides=job.manifest.overrides)
    imports = ImportsOracle(case, manifest, {item.file or "" for item in set_aside})
    oracles: list[Oracle[object]] = [imports]
    if job.command:
        oracles.append(CommandOracle(tuple(shell_command(job.command)), COMMAND_SECONDS, is_proof=True))
    revival = replace(revival, oracles=oracles)

    def proof_for(candidate: Candidate) -> Oracle[Proof]:
        return ProofOracle(imports, session.run(candidate, imports).seen(), job.command)

    with resolver.progress.step(f"Solving for {resolver.platform}"):
        if job.prove and is_native:
            solution, held, outcome = proved_stack(revival, proof_for)
            proof = outcome.seen()
        else:
            solution, held = revival.solve()
            reasons = tuple(known.reason(fault, solution.stack) for fault in known.present(solution.stack))
            status = "not proved: --no-prove" if is_native else "not run: steered by version ranges only"
            proof = Proof({"status": status}, Verdict(reasons))
    verdict = replace(proof.verdict, reasons=(*set_aside, *proof.verdict.reasons))
    return Locked(solution, replace(proof, verdict=verdict), held=held)
