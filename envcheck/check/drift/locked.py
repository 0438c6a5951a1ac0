"""The part of a lock that applies to a target, as requirements."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from envcheck.base.values import replace
from envcheck.base.versions import marker_holds, pip_allows
from envcheck.check.drift.requirements import Checker
from envcheck.project.locks import Lock, LockedPackage
from envcheck.project.requirements import Requirement
from envcheck.project.target.installed import Inventory


def misfit(lock: Lock, platform: str, markers: dict[str, str]) -> str | None:
    """Return why the lock has nothing to say about a platform, if that is so."""
    if lock.platforms and platform not in lock.platforms:
        return f"it is for {', '.join(lock.platforms)}, not {platform}"
    if lock.environments and not any(marker_holds(marker, markers) for marker in lock.environments):
        return f"it is for {' or '.join(lock.environments)}, which does not hold here"
    return None


def applicable(
    lock: Lock,
    platform: str,
    markers: dict[str, str],
    environment: str = "",
    preferred: Mapping[str, str] | None = None,
) -> list[LockedPackage]:
    """Return the locked packages for a platform, each once. The required ones are in the category `main`.

    `environment` is the target's folder name, which picks among pixi's environments. Where groups that
    exclude each other lock a package at several versions, `preferred` picks one.
    """
    main = "main"
    if lock.format == "pixi" and any(environment in package.categories for package in lock.packages):
        main = environment
    chosen: dict[tuple[str, str], LockedPackage] = {}
    for package in lock.packages:
        if package.platform not in (None, platform) or (lock.format == "pixi" and main not in package.categories):
            continue
        marker = _in_variant(package.marker, lock)
        if marker_holds(marker, markers, lock.default_groups) is False:
            if not marker_holds(marker, markers, lock.groups + lock.default_groups):
                continue
            package = replace(package, categories=("optional",))
        elif lock.format == "pixi":
            package = replace(package, categories=("main",))
        earlier = chosen.get((package.manager, package.key))
        is_preferred = (
            earlier and "main" not in earlier.categories and (preferred or {}).get(package.key) == package.version
        )
        if earlier and earlier.version == package.version and "main" not in package.categories:
            chosen[package.manager, package.key] = replace(earlier, categories=earlier.categories + package.categories)
        elif earlier is None or is_preferred or "main" in package.categories:
            chosen[package.manager, package.key] = package
    return list(chosen.values())


def _in_variant(marker: str | None, lock: Lock) -> str | None:
    """Return a marker in which each test of `extra` is replaced by its answer for the variant in force."""
    if not (marker and lock.variants):
        return marker

    def answer(test: re.Match[str]) -> str:
        holds = (test[2] in lock.variants[0]) == (test[1] == "==")
        return "os_name != ''" if holds else "os_name == ''"

    return re.sub(r"""\bextra ([=!]=) ['"]([^'"]*)['"]""", answer, marker)


def with_variant(lock: Lock, variant: tuple[str, ...]) -> Lock:
    """Return the lock with one of its variants in force."""
    return replace(lock, variants=(variant, *(other for other in lock.variants if other != variant)))


def as_installed(lock: Lock, inventory: Inventory) -> Lock:
    """Return the lock with the variant in force that an environment comes closest to."""
    if len(lock.variants) < 2:
        return lock
    choices = (with_variant(lock, variant) for variant in lock.variants)
    return min(choices, key=lambda item: distance(as_requirements(item, installed_part(item, inventory)), inventory))


def distance(requirements: Iterable[Requirement], inventory: Inventory) -> tuple[int, int]:
    """Return a key that sorts sets of requirements by how well an environment fits them, the best first."""
    checker = Checker(inventory)
    outcomes = Counter(checker.check(item).status for item in requirements)
    return outcomes["drifted"] - outcomes["ok"], outcomes["drifted"]


def installed_part(lock: Lock, inventory: Inventory) -> list[LockedPackage]:
    """Return the packages of a lock that apply to an environment. A group that is in use is required whole."""
    installed = {key: item.version for key, item in inventory.python.items()}
    folder = os.path.basename(inventory.target.prefix)
    packages = applicable(lock, inventory.platform, inventory.markers, folder, installed)
    lacking = _lacking_from_groups(packages, installed)
    return [replace(item, categories=(lacking[item.key], "main")) if item.key in lacking else item for item in packages]


def _lacking_from_groups(packages: list[LockedPackage], installed: Collection[str]) -> dict[str, str]:
    """Return the missing packages of each dependency group that is in use, with that group.

    A group is in use if it has most of those of its packages that nothing else explains.
    """
    members: dict[str, set[str]] = defaultdict(set)
    for item in packages:
        for category in item.categories:
            members[category].add(item.key)
    explained = members.pop("main", set())
    members.pop("optional", None)
    explained = explained.union(*(keys for keys in members.values() if keys.issubset(installed)))
    lacking: dict[str, str] = {}
    for group in sorted(members, key=lambda name: len(members[name].difference(installed))):
        own = members[group] - explained
        missing = own.difference(installed)
        if group.startswith("group:") and len(missing) < len(own) / 2:
            lacking |= dict.fromkeys(missing, group)
            explained |= own
    return lacking


def as_requirements(lock: Lock, packages: list[LockedPackage]) -> Iterator[Requirement]:
    """Exact requirements. A package outside `main` is checked only where it is installed."""
    if lock.requires_python and pip_allows(lock.requires_python, "3") is not None:
        yield Requirement(
            "python", "pip", f"python{lock.requires_python}", lock.file, None, lock.requires_python, locked=True
        )
    for package in packages:
        conda, source = package.manager == "conda", package.source
        if conda:
            pin = f"{package.name}={package.version}={package.build}"
        else:
            pin = f"{package.name}=={package.version}"
        spec = f"{package.name} @ {source.address()}" if source else pin
        version = f"=={package.version}" if package.version and not source else ""
        hashes = tuple(filter(None, (package.files[0].sha256, package.files[0].md5))) if conda else ()
        archive = package.files[0].file_name if conda else None
        yield Requirement(
            name=package.name,
            manager=package.manager,
            spec=spec,
            file=lock.file,
            line=package.line,
            version=version,
            build=package.build or None,
            channel=package.channel or None,
            source=source,
            hashes=hashes,
            archive=archive,
            category=package.categories[0],
            constraint="main" not in package.categories,
            # uv can be told to leave the project itself out, or to install it from a wheel.
            optional=lock.format == "uv"
            and source is not None
            and source.url == os.path.abspath(os.path.dirname(lock.file)),
            locked=True,
        )
