"""`envcheck lock` for source files: solve every platform, and write the lock only if all of them succeed."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from envcheck.drift.difference import differences
from envcheck.drift.locked import applicable, misfit
from envcheck.drift.staleness import as_inventory, inputs_digest
from envcheck.drift.versions import pip_allows
from envcheck.formats.local_projects import local_needs
from envcheck.formats.lock_parts import relative_path
from envcheck.host.files import shown
from envcheck.host.machine import this_platform
from envcheck.model.errors import EnvcheckError, NoSolution
from envcheck.model.locks import Lock, LockedPackage, Provenance, lock_python
from envcheck.model.names import canonical, family, pypi_name
from envcheck.model.platforms import markers_for, series
from envcheck.model.progress import Progress
from envcheck.model.report import Report, Target, lines
from envcheck.model.requirements import LOCATIONS, Manifest
from envcheck.model.text import suggestion, without_secrets
from envcheck.project.declared import TOOLS
from envcheck.solve.resolver import Resolver
from envcheck.solve.workspace import workspace
from envcheck.workflows.lock_job import Job, Wishes
from envcheck.workflows.lock_output import assemble, write_lock
from envcheck.workflows.lock_platform import Locked, lock_platform
from envcheck.workflows.lock_summary import managed_summary, summarised, with_tool_hints
from envcheck.workflows.setting import Setting


def lock_sources(job: Job, setting: Setting, progress: Progress) -> Report:
    """Solve the files, keeping the pins of the lock that is already there."""
    manifest, path, earlier, wishes, solver = job.manifest, job.path, job.earlier, job.wishes, job.solver
    target = None if manifest.conda else _interpreter(manifest, setting)
    kept = {platform: _pins(earlier, platform, target) for platform in wishes.platforms}
    update = _checked_updates(wishes.update, earlier)
    exposure = setting.exposure()
    managed = earlier if earlier and earlier.format in TOOLS and wishes.output is None else None
    if not manifest.lists_packages and not manifest.requirements:
        raise EnvcheckError(
            "the file lists no package, so there is nothing to lock",
            file=manifest.files[0],
            hint="name the file that lists them",
        )
    results: dict[str, Locked] = {}
    with workspace() as folder:
        for platform in wishes.platforms:
            keep = [] if wishes.update_all or wishes.as_of else kept[platform]
            interpreter = Path(target.python) if target else None
            resolver = Resolver(
                platform,
                solver,
                setting.cache,
                progress,
                folder,
                manifest.pip_options,
                interpreter,
                target.version if target else "",
                keep,
                update,
                wishes.as_of,
            )
            result = results[platform] = lock_platform(
                manifest.requirements,
                resolver,
                setting,
                exposure,
                job.before.relaxed,
                relax=wishes.relax,
                prove=wishes.prove,
            )
            if result.solution is None:
                report = replace(result.report, data={"lock": None}, files=manifest.files)
                return with_tool_hints(report, managed.format) if managed else report
    solutions = {platform: result.solution for platform, result in results.items() if result.solution}
    changes = {
        name: differences(
            *(as_inventory(side, name, solution.python or "3") for side in (kept[name], solution.packages))
        )
        for name, solution in solutions.items()
        if kept[name]
    }
    provenance = replace(
        _provenance(manifest, results, wishes, path.parent),
        as_of=wishes.as_of.date().isoformat() if wishes.as_of else None if any(changes.values()) else job.before.as_of,
        cuda=wishes.cuda,
        python=series(target.version) if target else None,
    )
    lock = assemble(
        path,
        job.form,
        {name: solution.packages for name, solution in solutions.items()},
        provenance,
        solver.names if solver else (),
        job.sources,
    )
    findings = [
        *manifest.findings,
        *dict.fromkeys(item for result in results.values() for item in result.report.findings),
        *setting.idle_ignores(),
    ]
    native = results.get(this_platform())
    report = replace(native.report if native else Report("lock"), command="lock", findings=tuple(findings))
    if not report.strictly(setting.strict).ok:
        return replace(report, sections=(lines(None, "nothing was written"),), data={"lock": None})
    report = replace(report, files=(*manifest.files, earlier.file) if earlier else manifest.files)
    if managed:
        return managed_summary(report, managed, changes)
    findings += write_lock(lock, path)
    return summarised(replace(report, findings=tuple(findings)), lock, results, changes, solver, wishes.as_of)


def _provenance(manifest: Manifest, results: dict[str, Locked], wishes: Wishes, folder: Path) -> Provenance:
    asked = {
        item.key for item in (*manifest.requirements, *local_needs(manifest.requirements)) if item.manager == "pip"
    }
    provides = {
        platform: {
            name: item.version
            for name, item in result.solution.provided.items()
            if name in asked and pypi_name(item.by) != name
        }
        for platform, result in results.items()
        if result.solution
    }
    return Provenance(
        inputs={platform: inputs_digest(manifest, platform) for platform in results},
        proof={platform: result.proof for platform, result in results.items()},
        relaxed=tuple(change for result in results.values() for change in result.changes),
        provides={platform: names for platform, names in provides.items() if names},
        indexes=tuple(
            (option, relative_path(value, folder) if os.path.isabs(value) else without_secrets(value))
            for option, value in manifest.pip_options
            if option in LOCATIONS
        ),
        extra_channels=tuple(map(without_secrets, wishes.channels)),
        override_channels=wishes.override_channels,
    )


def _interpreter(manifest: Manifest, setting: Setting) -> Target:
    """PyPI packages are resolved for the target's Python."""
    target = setting.inventory().target
    if pip_allows(manifest.requires_python or "", target.version) is False:
        message = (
            f"the project needs Python {manifest.requires_python}, "
            f"and {shown(target.python)} ({target.chosen_by}) is {target.version}"
        )
        raise NoSolution(message, file=manifest.files[0], hint="name the Python to lock for with --python")
    return target


def _pins(lock: Lock | None, platform: str, target: Target | None) -> list[LockedPackage]:
    if lock is None:
        return []
    markers = markers_for(platform, target.version if target else lock_python(lock, platform) or "3")
    return [] if misfit(lock, platform, markers) else applicable(lock, platform, markers)


def _checked_updates(names: Sequence[str], earlier: Lock | None) -> set[str]:
    known = {
        name
        for item in (earlier.packages if earlier else ())
        for name in (item.key, pypi_name(item.name), family(item.key))
        if name
    }
    for name in names:
        if earlier and not {name.lower(), canonical(name)} & known:
            raise EnvcheckError(
                f"--update {name}: the lock has no such package",
                file=earlier.file,
                hint=suggestion(name, known) or "check its name in the lock",
            )
    return {spelling for name in names for spelling in (name.lower(), canonical(name))}
