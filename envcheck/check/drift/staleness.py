"""Whether a lock still fits its source, told offline."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence

from envcheck.base.names import pypi_name
from envcheck.base.platforms import markers_for
from envcheck.base.report import Target
from envcheck.base.text import command_line, some, without_logins
from envcheck.base.values import replace
from envcheck.base.versions import pip_allows
from envcheck.check.drift.locked import applicable
from envcheck.check.drift.requirements import Checker
from envcheck.check.drift.sources import repository_name
from envcheck.check.reasons import Reason, Why
from envcheck.project.formats.selectors import selects
from envcheck.project.locks import TOOLS, Lock, LockedPackage, lock_python
from envcheck.project.requirements import INDEX_STRATEGY, Manifest, Requirement
from envcheck.project.target.installed import CondaPackage, Distribution, Inventory


def for_platform(requirements: Sequence[Requirement], platform: str) -> list[Requirement]:
    """Return the requirements that a lock for this platform must meet. Markers are left to the resolver."""
    return [
        item for item in requirements if not item.optional and (not item.selector or selects(item.selector, platform))
    ]


def inputs_digest(manifest: Manifest, platform: str) -> str:
    """Return a digest of the requirements, channels and platforms. Comments, order and spelling do not count."""
    wanted = {
        f"{item.manager} {item.category} {item.constraint} {item.source and item.source.editable} "
        f"{without_logins(item.spelling)}"
        for item in for_platform(manifest.requirements, platform)
    }
    options = sorted(
        {
            f"{option} {without_logins(value)}"
            for option, value in manifest.pip_options
            if option not in ("--find-links", "--no-build-isolation", INDEX_STRATEGY) and not _is_override(value)
        }
    )
    rows = [*sorted(wanted), *options, *map(without_logins, manifest.channels), *sorted(manifest.platforms)]
    return hashlib.sha256("\n".join(rows).encode()).hexdigest()


def _is_override(value: str) -> bool:
    """Overrides count among the requirements, as constraints. Locks of format 1 never counted how an index is asked."""
    return value.startswith(('{"override-dependencies"', '{"index"'))


def as_inventory(packages: Sequence[LockedPackage], platform: str, python: str) -> Inventory:
    """Return the environment that some locked packages would make."""
    conda = [
        CondaPackage(
            item.key, item.version, item.build, 0, item.channel, platform, file.url, file.md5, file.sha256, item.depends
        )
        for item in packages
        if item.manager == "conda"
        for file in item.files[:1]
    ]
    python = next((item.version for item in conda if item.name == "python"), python)
    distributions = [
        Distribution(item.name, item.version, "", "environment", item.depends, source=item.source)
        for item in packages
        if item.manager == "pip"
    ]
    distributions += [
        Distribution(name, item.version, "", "environment", owner=item.name)
        for item in conda
        if (name := pypi_name(item.name))
    ]
    target = Target("", python, "", "conda" if conda else "venv", "")
    return Inventory(target, platform, markers_for(platform, python), tuple(conda), tuple(distributions))


def locked_tags(packages: Sequence[LockedPackage]) -> dict[tuple[str, str], str]:
    """Return the commits that a lock knows for git refs."""
    sources = [item.source for item in packages if item.source]
    return {
        (repository_name(source.url), source.ref): source.commit for source in sources if source.ref and source.commit
    }


def stale_lock(
    lock: Lock, original: Manifest, relaxed: Mapping[str, Sequence[Requirement]], python: str, environment: str = ""
) -> Reason | None:
    """Return why a lock is stale, if it is. `relaxed` has the requirements of each platform, after `--relax`."""
    recorded = lock.provenance.inputs if lock.provenance else {}
    # envcheck's own lock may have been made for other platforms with -p. Its digest covers the file's list.
    wanted = dict.fromkeys([*relaxed, *(() if recorded else original.platforms)])
    absent = [name for name in wanted if lock.platforms and name not in lock.platforms]
    parts = [
        part
        for name in relaxed
        if name not in absent
        for part in _unmet(lock, relaxed[name], name, python, environment)
    ]
    parts += [Reason(Why.LACKS_PLATFORM, facts={"platform": name}, file=lock.file) for name in absent]
    if not parts and any(recorded.get(name) not in (None, inputs_digest(original, name)) for name in relaxed):
        parts = [Reason(Why.INPUTS_CHANGED, file=lock.file)]
    if not parts:
        return None
    facts = {"lock": lock.file, "sources": some(original.files, 3)}
    command = f"{lock.format if lock.format in TOOLS else 'envcheck'} lock"
    if lock.format == "uv" and lock.file.endswith(".py.lock"):
        command = command_line(["uv", "lock", "--script", lock.file.removesuffix(".lock")])
    return replace(parts[0], why=Why.STALE, facts=facts, found=None, command=command, parts=tuple(parts))


def _unmet(
    lock: Lock, requirements: Sequence[Requirement], platform: str, python: str, environment: str
) -> Iterator[Reason]:
    provenance = lock.provenance
    python = lock_python(lock, platform) or python
    by_key: dict[str, list[Requirement]] = {}
    for line in for_platform(requirements, platform):
        by_key.setdefault(line.key, []).append(line)
    fitting = {
        item.key: item.version
        for item in lock.packages
        if lock.format in ("uv", "poetry")
        and all(pip_allows(line.version, item.version) for line in by_key.get(item.key, ()))
    }
    packages = applicable(lock, platform, markers_for(platform, python), environment, fitting)
    provided = [
        LockedPackage(name, version, "pip")
        for name, version in (provenance.provides.get(platform, {}) if provenance else {}).items()
    ]
    checker = Checker(as_inventory([*packages, *provided], platform, python), locked_tags(packages))
    for requirement in for_platform(requirements, platform):
        if (requirement.key == "python" and not lock.conda) or (requirement.manager, lock.format) == (
            "pip",
            "explicit",
        ):
            continue
        if requirement.source and requirement.source.kind == "path":
            requirement = replace(requirement, constraint=lock.provenance is None)  # Other lockers leave it out.
        outcome = checker.check(requirement)
        if outcome.status == "drifted":
            why = Why.LOCKED_OTHERWISE if outcome.found else Why.NOT_LOCKED
            yield Reason(why, requirement.name, {}, requirement.spec, outcome.found, requirement.file, requirement.line)
