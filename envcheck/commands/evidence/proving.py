"""Run probes on real bad and good stacks, and record what they did."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.faults import Fault
from envcheck.base.report import Finding
from envcheck.base.values import replace
from envcheck.check.catalog import lint as linting
from envcheck.check.catalog.evidence import ProbeRun, read_runs, write_runs
from envcheck.check.catalog.loading import Catalog
from envcheck.search.oracles.entries import EntriesOracle, TriggerOracle
from envcheck.search.oracles.probe import ProbeOracle
from envcheck.search.session import Session
from envcheck.solve.candidates import Candidate, Installed, Listed
from envcheck.solve.recipes import Recipe


def record_ready(session: Session, fault: Fault, bad: Sequence[Path], good: Sequence[Path]) -> None:
    """Run an entry in interpreters that the user has made, and add that to its evidence."""
    runs = read_runs(Path(fault.folder), fault.digest) or []
    oracle = ProbeOracle(fault)
    for expected, python in [*(("bad", python) for python in bad), *(("good", python) for python in good)]:
        outcome = session.run(Candidate(f"--{expected}", Installed(str(python.absolute()))), oracle)
        if outcome.evidence is None:
            hint = "name an interpreter that has the probe's packages"
            raise EnvcheckError(f"{python} has no {outcome.last_words.removesuffix(' is not installed')}", hint=hint)
        run = replace(outcome.evidence, expected=expected)
        runs = [old for old in runs if old.stack or _subject(old) != _subject(run)]
        runs.append(run)
    write_runs(Path(fault.folder), fault.digest, runs)


def _subject(run: ProbeRun) -> tuple[object, ...]:
    return run.packages, run.commit, run.device


def record_stacks(
    session: Session, chosen: list[Fault], others: Catalog, *, only_triggers: bool = False
) -> list[Finding]:
    """Run each entry on its own stacks, and `others` on all of those. Returns what the others contradict.

    A trigger is proved on its entry's last bad stack. With `only_triggers`, no other stack is built.
    """
    owners: dict[str, list[Fault]] = {}
    for fault in chosen:
        for stack in _trigger_stack(fault) if only_triggers else fault.stacks:
            owners.setdefault(stack, []).append(fault)
    runs: dict[str, list[ProbeRun]] = {fault.id: [] for fault in chosen}
    findings: list[Finding] = []
    with session.progress.step("Proving on stacks", len(owners)) as advance:
        for stack, faults in owners.items():
            try:
                findings += _run_on(stack, session, faults, others, runs)
            except EnvcheckError as error:
                message = f"`{stack}`: {error.message}\n{error.detail or ''}"
                findings += [linting.problem(fault, message) for fault in faults]
            advance(1)
    for fault in chosen:
        _merge(fault, runs[fault.id])
    return findings


def _run_on(
    stack: str, session: Session, owners: list[Fault], others: Catalog, runs: dict[str, list[ProbeRun]]
) -> Iterator[Finding]:
    """Add what one stack shows to `runs`, and yield what it contradicts."""
    candidate = Candidate(stack, Listed(stack))
    guests = [fault for fault in others.values() if fault not in owners] if not Recipe.parse(stack).env else []
    observed = session.run(candidate, EntriesOracle(owners, guests)).seen()

    for fault in owners:
        run = replace(observed[fault.id], stack=stack)
        if stack in _trigger_stack(fault) and run.status == "reproduced":
            if failure := session.run(candidate, TriggerOracle(fault)).last_words:
                yield linting.problem(fault, f"its trigger fails on `{stack}`: {failure}")
            else:
                run = replace(run, trigger=fault.trigger_digest)
        runs[fault.id].append(run)
    for fault in guests:
        if fault.id not in observed or (_could_not_start(observed[fault.id]) and _broken(observed, others)):
            continue
        if fault.id in runs:
            runs[fault.id].append(observed[fault.id])
        elif message := linting.disagreement(fault, observed[fault.id]):
            yield linting.problem(fault, f"{message} [in `{stack}`]")


def _merge(fault: Fault, runs: list[ProbeRun]) -> None:
    """Write new runs. What was not run again still holds, as long as the probe and the entry's stacks are the same."""
    again = {run.stack: run for run in runs if run.stack}
    old = read_runs(Path(fault.folder), fault.digest) or []
    kept = [again.pop(run.stack or "", run) for run in old if not run.stack or run.stack in fault.stacks]
    if merged := [*(run for run in runs if not run.stack), *kept, *again.values()]:
        write_runs(Path(fault.folder), fault.digest, _distinct(merged))


def _trigger_stack(fault: Fault) -> tuple[str, ...]:
    return () if not fault.watch else fault.bad[-1:]


def _could_not_start(run: ProbeRun) -> bool:
    return run.status == "error" and (run.found or "").startswith(("cannot import", "ImportError", "ModuleNotFound"))


def _broken(observed: dict[str, ProbeRun], catalog: Catalog) -> bool:
    """Return whether a known import fault showed on this stack, which explains why other probes could not start."""
    return any(run.status == "reproduced" and catalog[name].kind == "import" for name, run in observed.items())


def _distinct(runs: list[ProbeRun]) -> list[ProbeRun]:
    """The entry's own stacks, and from the others one run for each combination of versions and outcome."""
    kept = [run for run in runs if not run.is_cross_check]
    seen = [(run.packages, run.from_conda, run.status) for run in kept]
    for run in sorted((run for run in runs if run.is_cross_check), key=lambda run: repr(run.packages)):
        if (key := (run.packages, run.from_conda, run.status)) not in seen:
            seen.append(key)
            kept.append(run)
    return kept
