"""Whether a lock still fits its source, told offline."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from envcheck.drift.locked import applicable
from envcheck.drift.requirements import Checker
from envcheck.drift.sources import repository_name
from envcheck.drift.versions import pip_allows
from envcheck.model.inventory import CondaPackage, Distribution, Inventory
from envcheck.model.locks import Lock, LockedPackage, lock_python
from envcheck.model.names import pypi_name
from envcheck.model.platforms import markers_for
from envcheck.model.report import Finding, Target
from envcheck.model.requirements import Manifest, Requirement
from envcheck.model.selectors import selects
from envcheck.model.text import some, without_secrets


def for_platform(requirements: Sequence[Requirement], platform: str) -> list[Requirement]:
    """The requirements that a lock for this platform must meet. Markers are left to the resolver."""
    return [
        item for item in requirements if not item.optional and (not item.selector or selects(item.selector, platform))
    ]


def inputs_digest(manifest: Manifest, platform: str) -> str:
    """Changes with the requirements, channels and platforms, but not with comments, order or spelling."""
    wanted = {
        f"{item.manager} {item.category} {item.constraint} {item.source and item.source.editable} {item.identity}"
        for item in for_platform(manifest.requirements, platform)
    }
    options = sorted(
        {f"{option} {without_secrets(value)}" for option, value in manifest.pip_options if option != "--find-links"}
    )
    rows = [*sorted(wanted), *options, *map(without_secrets, manifest.channels), *sorted(manifest.platforms)]
    return hashlib.sha256("\n".join(rows).encode()).hexdigest()


def as_inventory(packages: Sequence[LockedPackage], platform: str, python: str) -> Inventory:
    """The environment that some locked packages would make."""
    conda = [
        CondaPackage(
            item.key,
            item.version,
            item.build,
            0,
            item.channel,
            platform,
            item.files[0].url,
            item.files[0].md5,
            item.files[0].sha256,
            item.depends,
            (),
            (),
            (),
            "",
        )
        for item in packages
        if item.manager == "conda"
    ]
    python = next((item.version for item in conda if item.name == "python"), python)
    distributions = [
        Distribution(item.name, item.version, "", "environment", source=item.source)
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
    """The commits that a lock knows for git refs."""
    sources = [item.source for item in packages if item.source]
    return {
        (repository_name(source.url), source.ref): source.commit for source in sources if source.ref and source.commit
    }


def stale_lock(
    lock: Lock, original: Manifest, relaxed: Mapping[str, Sequence[Requirement]], python: str, environment: str = ""
) -> Finding | None:
    """The finding, if the lock is stale. `relaxed` has the requirements of each platform to check, after `--relax`."""
    recorded = lock.provenance.inputs if lock.provenance else {}
    # envcheck's own lock may have been made for other platforms with -p. Its digest covers the file's list.
    wanted = dict.fromkeys([*relaxed, *(() if recorded else original.platforms)])
    absent = [name for name in wanted if lock.platforms and name not in lock.platforms]
    problems = [(f"it lacks the platform {name}", None) for name in absent]
    unmet = [
        item
        for name, requirements in relaxed.items()
        if name not in absent
        for item in _unmet(lock, requirements, name, python, environment)
    ]
    if not (reasons := [*unmet, *problems]):
        if all(recorded.get(platform) in (None, inputs_digest(original, platform)) for platform in relaxed):
            return None
        reasons = [("the requirements, channels or platforms have changed since it was written", None)]
    first = reasons[0][1]
    hint = f"run `{lock.format if lock.format in ('pixi', 'uv', 'poetry') else 'envcheck'} lock`"
    message = (
        f"{lock.file} no longer fits {some(original.files, 3)}: {some(dict.fromkeys(text for text, _ in reasons), 3)}"
    )
    if first is None:
        return Finding("stale-lock", "error", message, file=lock.file, hint=hint)
    return Finding(
        "stale-lock", "error", message, first.name, expected=first.spec, file=first.file, line=first.line, hint=hint
    )


def _unmet(
    lock: Lock, requirements: Sequence[Requirement], platform: str, python: str, environment: str
) -> Iterator[tuple[str, Requirement]]:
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
    checker = Checker(as_inventory([*packages, *provided], platform, python), locked_tags(packages), "locked")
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
            yield (
                (
                    f"{requirement.spec} is not in it"
                    if outcome.code == "missing"
                    else f"it has {requirement.name} {outcome.found}, not {requirement.spec}"
                ),
                requirement,
            )
