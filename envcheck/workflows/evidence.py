"""`envcheck evidence`: run probes on real bad and good stacks, and record what they did."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from envcheck.catalog import lint as linting
from envcheck.catalog.entry import read_entry
from envcheck.catalog.evidence import Run, read_runs, write_runs
from envcheck.catalog.kernels import kernel_entries
from envcheck.catalog.loading import Catalog, entry_folders, select, shipped_folder
from envcheck.host.cache import Cache
from envcheck.model.errors import EnvcheckError
from envcheck.model.faults import Fault
from envcheck.model.progress import SILENT, Progress
from envcheck.model.report import Finding, Report, lines
from envcheck.model.text import count
from envcheck.probing.observe import observe
from envcheck.probing.session import Session
from envcheck.project.files import open_project
from envcheck.solve.installer import isolated_environment
from envcheck.solve.stacks import Recipe, StackBuilder
from envcheck.target.inventory import take_inventory
from envcheck.usage.examples import misjudged_calls


def evidence(
    ids: Sequence[str] = (),
    *,
    bad: Sequence[str | Path] = (),
    good: Sequence[str | Path] = (),
    cross_check: bool = True,
    lint: bool = False,
    progress: Progress = SILENT,
) -> Report:
    """Prove entries again. In a project with probes of its own, no id means all of those."""
    own_folder = open_project().probes
    catalog, findings = _read_all(own_folder)
    if any(finding.probe in ids for finding in findings):
        return Report("evidence", findings=tuple(findings))
    findings = [] if ids else findings
    chosen = [fault for fault in select(catalog, ids) if fault.folder and (ids or fault.own == bool(own_folder))]
    if bad or good:
        if len(ids) != 1 or ids[0] not in catalog:
            raise EnvcheckError(
                "--bad and --good take one id", hint="name the entry that the interpreters are evidence for"
            )
        _record_ready(chosen[0], bad, good)
    elif not lint:
        findings += _record_stacks(
            [fault for fault in chosen if fault.script], catalog if cross_check else {}, progress
        )
    chosen = [read_entry(Path(fault.folder), own=fault.own) for fault in chosen]
    findings += [finding for fault in chosen for finding in linting.lint(fault)]
    findings += [linting.problem(fault, message) for fault in chosen for message in misjudged_calls(fault)]
    unconfirmed = [fault.id for fault in chosen if fault.label == "unconfirmed"]
    summary = f"{count(sum(fault.label == 'confirmed' for fault in chosen), 'fault')} confirmed"
    summary += f"; unconfirmed: {', '.join(unconfirmed)}" if unconfirmed else ""
    return Report(
        "evidence",
        findings=tuple(dict.fromkeys(findings)),
        sections=(lines(None, summary),),
        data={"unconfirmed": unconfirmed},
    )


def _read_all(own_folder: Path | None) -> tuple[Catalog, list[Finding]]:
    """The entries that can be read, and a finding for each of the others."""
    catalog, findings = kernel_entries(), []
    for root in filter(None, [shipped_folder("probes"), own_folder]):
        for folder in map(Path, entry_folders(root)):
            try:
                catalog[folder.name] = read_entry(folder, own=root is own_folder)
            except EnvcheckError as error:
                findings.append(
                    Finding(
                        "evidence",
                        "error",
                        error.message,
                        probe=folder.name,
                        file=error.file,
                        line=error.line,
                        hint=error.hint,
                    )
                )
    return catalog, findings


def _record_ready(fault: Fault, bad: Sequence[str | Path], good: Sequence[str | Path]) -> None:
    runs = read_runs(Path(fault.folder), fault.digest) or []
    for expected, python in [*(("bad", python) for python in bad), *(("good", python) for python in good)]:
        session = Session(
            take_inventory(Path(python).absolute(), "--" + expected, Cache(enabled=False)), Cache(enabled=False)
        )
        if absent := session.missing(fault):
            raise EnvcheckError(f"{python} has no {absent}", hint="name an interpreter that has the probe's packages")
        run = replace(observe(session, [fault])[fault.id], expected=expected)
        runs = [
            *(
                old
                for old in runs
                if old.stack or (old.packages, old.commit, old.device) != (run.packages, run.commit, run.device)
            ),
            run,
        ]
    write_runs(Path(fault.folder), fault.digest, runs)


def _record_stacks(chosen: list[Fault], others: Catalog, progress: Progress) -> list[Finding]:
    """Run each entry on its own stacks, and `others` on all of those. Returns what the others contradict."""
    builder = StackBuilder(progress)
    stacks = list(dict.fromkeys(stack for fault in chosen for stack in fault.stacks))
    runs: dict[str, list[Run]] = {fault.id: [] for fault in chosen}
    findings = []
    with progress.step("Proving on stacks", len(stacks)) as advance:
        for stack in stacks:
            owners = [fault for fault in chosen if stack in fault.stacks]
            try:
                python, recipe = builder.build(stack), Recipe.parse(stack)
            except EnvcheckError as error:
                findings += [
                    linting.problem(fault, f"`{stack}`: {error.message}\n{error.detail or ''}") for fault in owners
                ]
                continue
            environ = isolated_environment() | recipe.env
            inventory = take_inventory(python, "evidence", Cache(enabled=False), environ)
            session = Session(inventory, Cache(), environ=environ, disposable=True)
            guests = (
                []
                if recipe.env
                else [fault for fault in others.values() if fault not in owners and _runs_on(fault, session)]
            )
            observed = observe(session, owners + guests)
            for fault in owners:
                runs[fault.id].append(replace(observed[fault.id], stack=stack))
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
        ready = [run for run in read_runs(Path(fault.folder), fault.digest) or () if run.expected]
        if runs[fault.id] or ready:
            write_runs(Path(fault.folder), fault.digest, ready + _distinct(runs[fault.id]))
    return findings


def _runs_on(fault: Fault, session: Session) -> bool:
    return bool(fault.script) and fault.device == "cpu" and not session.missing(fault)


def _broken(observed: dict[str, Run], catalog: Catalog) -> bool:
    """Whether a known import fault showed on this stack, which explains why other probes could not start."""
    return any(run.status == "reproduced" and catalog[name].kind == "import" for name, run in observed.items())


def _distinct(runs: list[Run]) -> list[Run]:
    """The entry's own stacks, and from the others one run for each combination of versions and outcome."""
    kept = [run for run in runs if run.stack]
    seen = [(run.packages, run.from_conda, run.status) for run in kept]
    for run in sorted((run for run in runs if not run.stack), key=lambda run: repr(run.packages)):
        if (key := (run.packages, run.from_conda, run.status)) not in seen:
            seen.append(key)
            kept.append(run)
    return kept
