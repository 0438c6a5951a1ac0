"""Find the known-good packages for one platform: relax, steer, prove, and solve again if the proof fails."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from envcheck.drift.staleness import for_platform
from envcheck.formats.relaxed import with_changes
from envcheck.host import machine
from envcheck.model.errors import InstallFailed, NoSolution
from envcheck.model.locks import Change
from envcheck.model.names import family, pypi_name
from envcheck.model.report import Finding, Report
from envcheck.model.requirements import Requirement
from envcheck.solve.channels import Channels
from envcheck.solve.installer import Installer
from envcheck.solve.resolver import Resolver, solves
from envcheck.solve.solution import Solution
from envcheck.solve.steering import Steering, Unavoidable
from envcheck.verdict.severity import Exposure
from envcheck.workflows.setting import Setting

MAX_PROOFS = 5


@dataclass(frozen=True)
class Locked:
    """The result for one platform. Without a solution, the report says why."""

    solution: Solution | None
    report: Report
    changes: Sequence[Change] = ()
    held: Sequence[str] = ()
    proof: dict[str, Any] = field(default_factory=dict)


def lock_platform(
    declared: Sequence[Requirement],
    resolver: Resolver,
    setting: Setting,
    exposure: Exposure,
    earlier: Sequence[Change],
    *,
    relax: bool,
    prove: bool,
) -> Locked:
    """`earlier` has what `--relax` changed for the lock before, which still holds for lines that are unedited."""
    platform = resolver.platform
    declared = for_platform(declared, platform)
    current = {(item.manager, item.identity) for item in declared}
    changes = [item for item in earlier if item.platform == platform and (item.manager, item.before) in current]
    wanted = for_platform(with_changes(declared, changes, platform), platform)
    if relax and not (changes and solves(lambda: resolver.solve(wanted))):
        from envcheck.solve.relax import Relaxer

        changes = Relaxer(replace(resolver, keep=())).run(declared)
        wanted = for_platform(with_changes(declared, changes, platform), platform)
    native = platform == machine.this_platform()
    kept = Solution(tuple(item for item in resolver.keep if not resolver.is_updated(item)), "").stack.versions
    faults = [fault for fault in setting.catalog.values() if fault.is_fault]
    steering = Steering(
        lambda limits: resolver.solve(wanted, limits),
        faults,
        exposure,
        setting.strict,
        machine.cpu()[1] if native else None,
        kept,
    )
    try:
        for attempt in range(1, MAX_PROOFS + 1):
            with resolver.progress.step(f"Solving for {platform}"):
                solution, held = steering.run()
            if not (prove and native):
                findings = tuple(steering.finding(fault, solution.stack) for fault in steering.present(solution.stack))
                status = "not proved: --no-prove" if native else "not run: steered by version ranges only"
                return Locked(solution, Report("lock", findings=findings), changes, held, {"status": status})
            from envcheck.workflows import proof as proving

            channels = resolver.conda.channels if resolver.conda else Channels()
            base = str(resolver.interpreter) if resolver.interpreter else None
            installer = Installer(
                resolver.workspace / "proof", resolver.progress, channels, resolver.options, base, disposable=True
            )
            proof = proving.prove(solution, wanted, installer, setting, exposure)
            failed = [
                item
                for item in proof.report.findings
                if item.severity == "error" or (setting.strict and item.code == "fault" and item.severity == "warning")
            ]
            if not failed:
                return Locked(solution, proof.report, changes, held, proof.record)
            obstacles = [proving.obstacle_from(finding, solution, setting) for finding in failed]
            if attempt == MAX_PROOFS:
                raise Unavoidable(obstacles[0], ())
            steering.learned += obstacles
    except Unavoidable as error:
        return Locked(None, Report("lock", findings=(_refusal(error, wanted, platform),)))
    except (NoSolution, InstallFailed) as error:
        if error.hint is None:
            error.hint = "loosen the pins named above" + (
                "" if relax else ", or let `envcheck lock --relax` move them to the nearest versions that solve"
            )
        raise
    raise AssertionError("the last attempt returns or raises")


def _refusal(error: Unavoidable, requirements: Sequence[Requirement], platform: str) -> Finding:
    """The fault that stands in the way, and the user's choices."""
    finding, names = error.obstacle.finding, error.obstacle.versions
    pins = [
        item
        for item in requirements
        if (item.version or item.source)
        and family((pypi_name(item.name) or item.key) if item.manager == "conda" else item.key) in names
    ]
    choices = []
    if error.kept:
        choices.append(f"run `envcheck lock --update {' --update '.join(error.kept)}`")
    choices += [f"change the pin {item.spec} at {item.file}:{item.line}" for item in pins]
    choices.append(f"pass --ignore {finding.probe}" if finding.probe and finding.code == "fault" else "pass --no-prove")
    why = (
        "the lock has that pin"
        if error.kept
        else "no solution within the pins avoids it"
        if pins
        else "no solution avoids it"
    )
    if not (error.kept or pins or error.obstacle.everyone):
        why = "no release back to the previous minor series avoids it"
    hint = "; ".join(filter(None, [finding.hint, ", or ".join(choices)]))
    return replace(
        finding, severity="error", message=f"{finding.message}, and on {platform} {why}; nothing was written", hint=hint
    )
