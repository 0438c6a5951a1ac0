"""`envcheck lock` for source files: solve every platform, and put the results into one lock."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from envcheck.base.cache import Cache
from envcheck.base.errors import EnvcheckError, NoSolution
from envcheck.base.files import shown
from envcheck.base.machine import this_platform
from envcheck.base.names import canonical, family, pypi_name
from envcheck.base.platforms import markers_for, series
from envcheck.base.report import Target
from envcheck.base.text import suggestion, without_secrets
from envcheck.base.values import replace
from envcheck.base.versions import pip_allows
from envcheck.check.drift.difference import PackageChange, differences
from envcheck.check.drift.locked import applicable, misfit
from envcheck.check.drift.staleness import as_inventory, inputs_digest
from envcheck.check.lock_sets import NO_CUDA
from envcheck.check.reasons import Reason, Why
from envcheck.check.verdict.changes import change_reasons, crossed
from envcheck.check.verdict.gpu import LIBRARIES
from envcheck.commands.context import Context
from envcheck.commands.lock.platform import Locked, lock_platform
from envcheck.project.formats.local_projects import local_needs, local_project
from envcheck.project.formats.lock_parts import relative_path
from envcheck.project.formats.toml_file import TomlFile
from envcheck.project.formats.uv_settings import UvSettings
from envcheck.project.locks import Lock, LockedPackage, Provenance, lock_python
from envcheck.project.requirements import LOCATIONS, TORCH_BACKEND, Manifest, Requirement, index_ties
from envcheck.solve.fitting import builds_in
from envcheck.solve.locks.job import Job
from envcheck.solve.locks.output import assemble
from envcheck.solve.pypi.pip_settings import NO_ISOLATION, REFRESH
from envcheck.solve.pypi.uv_config import torch_backend
from envcheck.solve.pythons import Pythons
from envcheck.solve.resolver import Resolver
from envcheck.solve.sandbox import Sandbox
from envcheck.solve.solution import Solution


class Solved(Struct, frozen=True):
    """The lock for a job, not yet written, and how it came about on each platform."""

    lock: Lock
    results: dict[str, Locked]
    changes: dict[str, list[PackageChange]]  # From the earlier lock.
    crossed: list[Reason]  # The intended changes that those moves cross, where the code uses them.

    @property
    def cautions(self) -> list[Reason]:
        """A reason for each locked release that its authors have withdrawn, and for GPU libraries locked blindly."""
        stacks = [result.solution for name, result in self.results.items() if not name.startswith("osx")]
        libraries = [name for name in LIBRARIES if any(name in solution.by_family for solution in stacks)]
        provenance = self.lock.provenance
        builds = [item for name, at in self.results.items() for item in builds_in(at.solution.packages, name).values()]
        names_cuda = any(item.is_stated and item.build.cuda for item in builds)
        is_blind = libraries and provenance and not (provenance.cuda or provenance.build or names_cuda)
        yanked = {
            item.key: item for result in self.results.values() for item in result.solution.packages if item.yanked
        }
        return (
            [reason for result in self.results.values() for reason in result.cautions]
            + [
                Reason(Why.YANKED, name, {"version": item.version, "detail": item.yanked or ""})
                for name, item in yanked.items()
            ]
            + ([Reason(Why.NO_CUDA, libraries[0])] if is_blind else [])
        )


def solve_job(job: Job, context: Context, sandbox: Sandbox) -> Solved:
    """Solve the files, keeping the pins of the lock that is already there."""
    target = _interpreter(job.manifest, context) if not job.manifest.conda else None
    kept = {platform: _pins(job.earlier, platform, target) for platform in job.platforms}
    results: dict[str, Locked] = {}
    resolver = resolver_for(job, target, sandbox, context.cache)
    for platform in job.platforms:
        keep = [] if job.update_all or job.as_of else kept[platform]
        results[platform] = lock_platform(job, replace(resolver, platform=platform, keep=keep), sandbox)
    packages = {platform: result.solution.packages for platform, result in results.items()}
    changes = {
        name: differences(
            *(as_inventory(side, name, result.solution.python or "3") for side in (kept[name], packages[name]))
        )
        for name, result in results.items()
        if kept[name]
    }
    as_of = None
    if job.as_of:
        as_of = job.as_of.date().isoformat()
    elif not any(changes.values()):
        as_of = job.before.as_of
    lock = lock_of(job, results, as_of)
    reasons: list[Reason] = []
    for name in changes:
        before, after = Solution(tuple(kept[name]), results[name].solution.python).stack, results[name].solution.stack
        reasons += change_reasons(crossed(job.case.faults, before, after), before, after, job.case.policy.usage)
    return Solved(lock, results, changes, reasons)


def lock_of(job: Job, results: dict[str, Locked], as_of: str | None) -> Lock:
    """Return the lock of what was found for each platform."""
    python = series(next(iter(results.values())).solution.python) if not job.manifest.conda else None
    provenance = replace(_provenance(job, results), as_of=as_of, python=python)
    packages = {platform: result.solution.packages for platform, result in results.items()}
    return assemble(job.path, job.form, packages, provenance, job.solver.names if job.solver else (), job.sources)


def resolver_for(job: Job, target: Target | None, sandbox: Sandbox, cache: Cache) -> Resolver:
    """Return the resolver for a job on this platform. `target` is the Python that PyPI packages are resolved for."""
    options = _pip_options(job)
    if job.refresh:
        options = (*options, REFRESH)
    return Resolver(
        this_platform(),
        job.solver,
        cache,
        sandbox.progress,
        sandbox.folder,
        options,
        interpreter=Path(target.python) if target else None,
        python=target.version if target else "",
        update=_checked_updates(job.update, job.earlier),
        as_of=job.as_of,
        system=job.system,
        pythons=Pythons([target] if target else [], sandbox.progress),
        project=sandbox.project if job.prove else None,
        caps=job.caps,
    )


def _backend(results: dict[str, Locked]) -> list[tuple[str, str]]:
    """Return the option for the index of PyTorch's that uv has taken torch from, if it has."""
    versions = [result.solution.versions.get("torch", "") for result in results.values()]
    labels = {version.partition("+")[2] for version in versions} - {""}
    return [(TORCH_BACKEND, labels.pop())] if torch_backend() and len(labels) == 1 else []


def _pip_options(job: Job) -> tuple[tuple[str, str], ...]:
    """Return the files' options. A local project's own indexes count too, or its needs would come from PyPI."""
    manifest = job.manifest
    options = list(manifest.pip_options)
    own_settings = job.case.project.find(["uv.toml"])
    if own_settings and not any(Path(path).suffix == ".toml" for path in job.sources):  # `uv pip` would read it.
        options += UvSettings(TomlFile({}, "", own_settings)).options()
    for project in filter(None, map(local_project, manifest.requirements)):
        options += [item for item in project.pip_options if item[0] in LOCATIONS]
    return tuple(dict.fromkeys(options))


def _provenance(job: Job, results: dict[str, Locked]) -> Provenance:
    manifest = job.manifest
    asked = {item.key for item in _with_local_needs(manifest) if item.manager == "pip"}
    provides = {
        platform: {
            name: item.version
            for name, item in result.solution.provided.items()
            if name in asked and pypi_name(item.by) != name
        }
        for platform, result in results.items()
    }
    return Provenance(
        inputs={platform: inputs_digest(manifest, platform) for platform in results},
        proof={platform: result.proof.record for platform, result in results.items()},
        relaxed=tuple(change for result in results.values() for change in result.changes),
        provides={platform: names for platform, names in provides.items() if names},
        indexes=tuple(
            (option, relative_path(value, job.path.parent) if os.path.isabs(value) else without_secrets(value))
            for option, value in (*_pip_options(job), *index_ties(_with_local_needs(manifest)), *_backend(results))
            if option in LOCATIONS
        ),
        extra_channels=tuple(map(without_secrets, job.extra_channels)),
        override_channels=job.override_channels,
        cuda=job.system.cuda,
        build=None if job.system.wish is None or job.system.asked_by else job.system.cuda or NO_CUDA,
        locks=job.locks,
        glibc=job.system.glibc,
        macos=job.system.macos,
        groups=job.groups,
        without_isolation=NO_ISOLATION in manifest.pip_options,
    )


def _with_local_needs(manifest: Manifest) -> list[Requirement]:
    return [*manifest.requirements, *local_needs(manifest.requirements)]


def _interpreter(manifest: Manifest, context: Context) -> Target:
    """PyPI packages are resolved for the target's Python."""
    target = context.inventory().target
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
    if misfit(lock, platform, markers):
        return []
    return applicable(lock, platform, markers)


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
