"""Run probes on real bad and good stacks, and record what they did."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from envcheck.catalog import lint as linting
from envcheck.catalog.evidence import Run, read_runs, write_runs
from envcheck.catalog.loading import Catalog
from envcheck.engines.installer import isolated_environment
from envcheck.engines.stacks import Recipe, StackBuilder
from envcheck.host.cache import Cache
from envcheck.host.files import agent_script
from envcheck.model.errors import EnvcheckError
from envcheck.model.faults import Fault
from envcheck.model.options import PathLike
from envcheck.model.progress import Progress
from envcheck.model.report import Finding
from envcheck.observe.local import LocalRunner
from envcheck.observe.recording import recorded_runs
from envcheck.target.inventory import take_inventory


def record_ready(fault: Fault, bad: Sequence[PathLike], good: Sequence[PathLike]) -> None:
    """Run an entry in interpreters that the user has made, and add that to its evidence."""
    runs = read_runs(Path(fault.folder), fault.digest) or []
    for expected, python in [*(("bad", python) for python in bad), *(("good", python) for python in good)]:
        runner = LocalRunner(
            take_inventory(Path(python).absolute(), "--" + expected, Cache(enabled=False)), Cache(enabled=False)
        )
        if absent := runner.inventory.lacks(fault):
            raise EnvcheckError(f"{python} has no {absent}", hint="name an interpreter that has the probe's packages")
        run = replace(recorded_runs(runner, [fault])[fault.id], expected=expected)
        runs = [
            *(
                old
                for old in runs
                if old.stack or (old.packages, old.commit, old.device) != (run.packages, run.commit, run.device)
            ),
            run,
        ]
    write_runs(Path(fault.folder), fault.digest, runs)


def record_stacks(
    chosen: list[Fault], others: Catalog, progress: Progress, *, only_triggers: bool = False
) -> list[Finding]:
    """Run each entry on its own stacks, and `others` on all of those. Returns what the others contradict.

    A trigger is proved on its entry's last bad stack. With `only_triggers`, no other stack is built.
    """
    builder = StackBuilder(progress)
    own = {fault.id: _trigger_stack(fault) if only_triggers else fault.stacks for fault in chosen}
    stacks = list(dict.fromkeys(stack for listed in own.values() for stack in listed))
    runs: dict[str, list[Run]] = {fault.id: [] for fault in chosen}
    findings = []
    with progress.step("Proving on stacks", len(stacks)) as advance:
        for stack in stacks:
            owners = [fault for fault in chosen if stack in own[fault.id]]
            try:
                python, recipe = builder.build(stack), Recipe.parse(stack)
            except EnvcheckError as error:
                findings += [
                    linting.problem(fault, f"`{stack}`: {error.message}\n{error.detail or ''}") for fault in owners
                ]
                continue
            environ = isolated_environment() | recipe.env
            inventory = take_inventory(python, "evidence", Cache(enabled=False), environ)
            runner = LocalRunner(inventory, Cache(), environ=environ, disposable=True)
            guests = (
                []
                if recipe.env
                else [fault for fault in others.values() if fault not in owners and _runs_on(fault, runner)]
            )
            observed = recorded_runs(runner, owners + guests)
            for fault in owners:
                run = replace(observed[fault.id], stack=stack)
                if stack in _trigger_stack(fault) and run.status == "reproduced":
                    if failure := _trigger_failure(fault, runner):
                        findings.append(linting.problem(fault, f"its trigger fails on `{stack}`: {failure}"))
                    else:
                        run = replace(run, trigger=fault.trigger_digest)
                runs[fault.id].append(run)
            for fault in guests:
                run = observed[fault.id]
                if (
                    run.status == "error"
                    and (run.found or "").startswith(("cannot import", "ImportError", "ModuleNotFound"))
                    and _broken(observed, others)
                ):
                    continue
                if fault.id in runs:
                    runs[fault.id].append(run)
                elif message := linting.disagreement(fault, run):
                    findings.append(linting.problem(fault, f"{message} [in `{stack}`]"))
            advance(1)
    for fault in chosen:
        # What was not run again still holds, as long as the probe and the entry's stacks are the same.
        again = {run.stack: run for run in runs[fault.id] if run.stack}
        old = read_runs(Path(fault.folder), fault.digest) or []
        kept = [again.pop(run.stack or "", run) for run in old if not run.stack or run.stack in fault.stacks]
        if merged := [*(run for run in runs[fault.id] if not run.stack), *kept, *again.values()]:
            write_runs(Path(fault.folder), fault.digest, _distinct(merged))
    return findings


def _trigger_stack(fault: Fault) -> tuple[str, ...]:
    return fault.bad[-1:] if fault.watch else ()


def _trigger_failure(fault: Fault, runner: LocalRunner) -> str | None:
    """Return why a trigger does not tell the probe's call from its harmless ones."""
    script, arguments = agent_script("envcheck_trigger_proof.py"), (fault.folder, *fault.watched)
    proof = replace(fault, id="trigger", kind="health", isolated=True, cache=False, script=script, arguments=arguments)
    return runner.run([proof]).results[0].reason


def _runs_on(fault: Fault, runner: LocalRunner) -> bool:
    return bool(fault.script) and fault.device == "cpu" and not runner.inventory.lacks(fault)


def _broken(observed: dict[str, Run], catalog: Catalog) -> bool:
    """Return whether a known import fault showed on this stack, which explains why other probes could not start."""
    return any(run.status == "reproduced" and catalog[name].kind == "import" for name, run in observed.items())


def _distinct(runs: list[Run]) -> list[Run]:
    """The entry's own stacks, and from the others one run for each combination of versions and outcome."""
    kept = [run for run in runs if not run.is_cross_check]
    seen = [(run.packages, run.from_conda, run.status) for run in kept]
    for run in sorted((run for run in runs if run.is_cross_check), key=lambda run: repr(run.packages)):
        if (key := (run.packages, run.from_conda, run.status)) not in seen:
            seen.append(key)
            kept.append(run)
    return kept
