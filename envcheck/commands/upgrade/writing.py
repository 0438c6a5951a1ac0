"""Work out the new content of the project's files for a stack: its pins, its `.python-version` and its lock."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from envcheck.base.errors import EnvcheckError
from envcheck.base.machine import this_platform
from envcheck.base.names import needed_name
from envcheck.base.platforms import markers_for, series
from envcheck.base.reading import decode
from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.base.versions import marker_holds
from envcheck.check.declared import read_declared
from envcheck.check.drift.staleness import for_platform
from envcheck.check.reasons import Reason
from envcheck.commands.context import Context
from envcheck.commands.lock.options import LockOptions
from envcheck.commands.lock.platform import Locked
from envcheck.commands.lock.sets import is_cudas, jobs_of, other_releases, versions_in, versions_of
from envcheck.commands.lock.solving import lock_of, solve_job
from envcheck.commands.upgrade.journal import content_of
from envcheck.commands.upgrade.project_tools import move_lock
from envcheck.commands.upgrade.start import declared_lines, python_file, wanted_lines
from envcheck.project.formats.documents import parse_document
from envcheck.project.formats.pins import is_pin, repinned, with_pins
from envcheck.project.formats.relaxed import TO_CONDA, TO_PIP
from envcheck.project.locks import Change, Lock, LockedPackage
from envcheck.project.requirements import Manifest, Requirement
from envcheck.search.moving import packages_by_key
from envcheck.search.oracles.proof import Proof
from envcheck.search.session import Session
from envcheck.solve.containment.project_copy import ProjectCopy
from envcheck.solve.locks.job import Job
from envcheck.solve.locks.output import lock_text
from envcheck.solve.pythons import Pythons
from envcheck.solve.resolver import from_original
from envcheck.solve.sandbox import Sandbox
from envcheck.solve.snapshot import stack_of_lock
from envcheck.solve.solution import Limit, Solution, SolveRequest

Files = dict[Path, bytes]


def refuse_hashes(manifest: Manifest) -> None:
    """Raise an error for a pin with hashes, which would not fit another release."""
    for item in manifest.requirements:
        if item.hashes and is_pin(item):
            hint = "keep the requirements in requirements.in, and the hashes in a lock of it"
            raise EnvcheckError("a pin with hashes cannot be moved", file=item.file, line=item.line, hint=hint)


def moved_pins(job: Job, stack: Solution) -> dict[Requirement, Requirement]:
    """Return each pin that names another release than the stack has, and the pin that names that."""
    packages = packages_by_key(stack)
    provided = {("pip", name): LockedPackage(name, item.version, "pip") for name, item in stack.provided.items()}
    pins = {}
    lines = for_platform(job.manifest.requirements, this_platform())
    # An extra or a group that repeats a pin could not be installed beside the moved one.
    pinned = {(item.manager, item.key, item.version) for item in lines if is_pin(item)}
    optional = (item for item in job.manifest.requirements if item.optional)
    lines += [item for item in optional if (item.manager, item.key, item.version) in pinned]
    for item in filter(is_pin, lines):
        package = (provided | packages).get((item.manager, item.key))
        if package and _applies(item, stack) and repinned(item, package).identity != item.identity:
            pins[item] = repinned(item, package)
    return pins


def _applies(item: Requirement, stack: Solution) -> bool:
    return marker_holds(item.marker, markers_for(this_platform(), stack.python)) is not False


def edited_sources(job: Job, stack: Solution) -> Files:
    """Return the files in which a pin or the Python moves."""
    by_file: dict[Path, dict[Requirement, Requirement]] = defaultdict(dict)
    for old, new in moved_pins(job, stack).items():
        by_file[Path(os.path.abspath(old.file))][old] = new
    files = {path: with_pins(path.read_bytes(), changes) for path, changes in by_file.items()}
    for path, changes in by_file.items():
        _check_meaning(path, files[path], changes)
    if (chosen := python_file(job)) and series(chosen[1]) != series(stack.python):
        files[chosen[0]] = chosen[0].read_bytes().replace(chosen[1].encode(), series(stack.python).encode(), 1)
    return files


def _check_meaning(path: Path, content: bytes, changes: Mapping[Requirement, Requirement]) -> None:
    """Raise an error unless a file's new content says what it should."""
    document = parse_document(decode(content), path)
    said = {(item.key, item.version) for item in getattr(document, "requirements", ())}
    for old, new in changes.items():
        if isinstance(document, Manifest) and (new.key, new.version) not in said:
            hint = f"move it by hand, or hold it with --keep {old.name}"
            raise EnvcheckError(f"cannot move the pin {old.spec}", file=old.file, line=old.line, hint=hint)


def own_lock(job: Job, stack: Solution, reference: Solution, proof: dict[str, Any], session: Session) -> Files:
    """Return envcheck's lock. Its other platforms get releases that are no newer than those that were confirmed."""
    pins = moved_pins(job, stack)
    manifest = replace(job.manifest, requirements=tuple(pins.get(item, item) for item in job.manifest.requirements))
    limits = caps_at(stack)
    results = {}
    for platform in job.platforms:
        changes = _still_relaxed(job.before.relaxed, pins, platform)
        if platform == this_platform():
            results[platform] = Locked(stack, Proof(proof), changes)
            continue
        edited = replace(job, manifest=manifest, before=replace(job.before, relaxed=tuple(changes)))
        lines = declared_lines(edited, platform) or wanted_lines(job, reference, platform)
        python = None if stack.is_conda else stack.python
        solution = session.solve(SolveRequest(tuple(lines), tuple(limits), python=python, platform=platform))
        results[platform] = Locked(
            solution, Proof({"status": f"not run: held to the releases of {this_platform()}"}), changes
        )
    lock = job.secrets.hidden_in(lock_of(replace(job, manifest=manifest), results, None))
    return {Path(os.path.abspath(job.path)): lock_text(lock, job.path).encode()}


def caps_at(stack: Solution) -> list[Limit]:
    """Return the limits that keep another solve to releases no newer than a stack's."""
    released = {name: item.version for name, item in stack.by_family.items() if item.version}
    limits = [Limit(name, f"<={version.partition('+')[0]}") for name, version in released.items()]
    return [*limits, Limit("python", f"=={series(stack.python)}.*")]


def other_locks(job: Job, stack: Solution, context: Context, sandbox: Sandbox) -> tuple[Files, list[Reason]]:
    """Return the locks for the other builds, at the confirmed releases, and a warning where they cannot have those."""
    if not job.locks:
        return {}, []
    pins = moved_pins(job, stack)
    manifest = replace(job.manifest, requirements=tuple(pins.get(item, item) for item in job.manifest.requirements))
    python = None if stack.is_conda else Pythons(progress=sandbox.progress).find(stack.python).python
    options = LockOptions(job.sources, update_all=True, prove=False, python=python)
    context = Context(options, context.cwd, context.environ)
    caps = [limit for limit in caps_at(stack) if not is_cudas(limit.name)]
    files, found = {}, [versions_in({this_platform(): stack})]
    for other in jobs_of(replace(job, manifest=manifest), options, context):
        if other.path.name != job.path.name:
            solved = solve_job(replace(other, caps=caps), context, sandbox)
            files[Path(os.path.abspath(other.path))] = lock_text(
                job.secrets.hidden_in(solved.lock), other.path
            ).encode()
            found.append(versions_of(solved))
    return files, other_releases(found)


def _still_relaxed(changes: Sequence[Change], pins: Mapping[Requirement, Requirement], platform: str) -> list[Change]:
    """Return the changes of lines that are not rewritten, without the versions that they chose."""
    rewritten = {item.identity for item in pins}
    kept = []
    for change in changes:
        if change.platform != platform or change.before in rewritten:
            continue
        after = change.after
        if after and not after.startswith("-e ") and "://" not in after:
            marker = next((word for word in (TO_PIP, TO_CONDA) if after.startswith(word)), "")
            after = marker + needed_name(after.removeprefix(marker))
        kept.append(replace(change, after=after))
    return kept


def managed_lock(
    job: Job,
    lock: Lock,
    sources: Files,
    moved: Sequence[LockedPackage],
    stack: Solution,
    project: ProjectCopy,
    pythons: Pythons,
) -> tuple[Files, Solution]:
    """Have the project's tool move its lock in the copy. Returns that lock, and the stack that it really has."""
    project.reset()
    for path, content in sources.items():
        project.put(os.path.relpath(path, project.root), content)
    manifest, original = (Path(project.relocated(os.path.abspath(path))) for path in (job.sources[0], lock.file))
    interpreter = None if stack.is_conda else pythons.find(stack.python).python
    move_lock(lock.format, manifest, moved, stack.python, interpreter)
    found = stack_of_lock(read_declared([manifest]).locks[0], stack.python)
    locked = packages_by_key(found)
    behind = [
        item
        for item in moved
        if (item.manager, item.key) in locked and locked[item.manager, item.key].version != item.version
    ]
    if moved and content_of(original) == content_of(Path(lock.file)):
        raise EnvcheckError(
            f"`{lock.format} lock` has left {lock.file} as it was, so nothing was changed",
            detail=f"the stack that was found has {some(f'{item.name} {item.version}' for item in behind or moved)}",
            hint=f"look in {lock.format}'s settings and variables for what holds its lock",
        )
    packages = tuple(from_original(item, project) for item in found.packages)
    return {Path(os.path.abspath(lock.file)): content_of(original)}, replace(found, packages=packages)
