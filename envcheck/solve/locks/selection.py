"""Choose what `sync` installs from a lock."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown
from envcheck.base.names import canonical
from envcheck.base.reading import parse_toml, read_text
from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.check.declared import sources_of
from envcheck.check.drift.locked import applicable, with_variant
from envcheck.project.locks import Lock, LockedPackage
from envcheck.project.requirements import Source


def chosen_packages(
    lock: Lock, platform: str, markers: dict[str, str], chosen_categories: Sequence[str], groups: Sequence[str]
) -> list[LockedPackage]:
    """Return the lock's main packages for a platform, and those of the chosen categories, extras and groups."""
    lock = _with_conflicts_settled(lock, groups)
    by_marker = tuple(name for group in groups if (name := group.partition(":")[2]) in lock.groups)
    everything = applicable(replace(lock, default_groups=lock.default_groups + by_marker), platform, markers)
    categories = {category for item in lock.packages for category in item.categories}
    if unknown := set(chosen_categories) - categories:
        raise EnvcheckError(
            f"the lock has no category {some(sorted(unknown))}", file=lock.file, hint="leave out --category"
        )
    for group in set(groups) - categories - set(lock.provenance.groups if lock.provenance else ()):
        kind, _, name = group.partition(":")
        if name not in (*by_marker, *categories):
            raise EnvcheckError(
                f"the lock has no {kind} {name}", file=lock.file, hint=f"add it: `envcheck lock --{kind} {name}`"
            )
    wanted = {"main", *chosen_categories, *groups, *(group.partition(":")[2] for group in groups)}
    if lock.format == "conda-lock" and not (chosen_categories or groups):
        return everything
    if lock.format == "poetry" and lock.packages and "main" not in categories:
        raise EnvcheckError(
            "this lock does not say which packages are needed", file=lock.file, hint="run `poetry install`"
        )
    return [item for item in everything if wanted & set(item.categories)]


def _with_conflicts_settled(lock: Lock, groups: Sequence[str]) -> Lock:
    """Put the variant of a uv.lock in force that has the chosen extras and groups."""
    patterns = [group.replace(":", "-*-") for group in groups]
    names = {name for variant in lock.variants for name in variant}
    chosen = {name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)}
    if not chosen:
        return lock
    for variant in lock.variants:
        if set(variant) == chosen:
            return with_variant(lock, variant)
    raise EnvcheckError(f"{some(groups)} conflict with each other", file=lock.file, hint="choose one of them")


def own_project(lock: Lock, packages: Sequence[LockedPackage]) -> list[LockedPackage]:
    """Return the project itself as an editable package, if the lock is of a pyproject.toml that can be built."""
    for path in sources_of(lock):
        if path.name == "pyproject.toml" and path.is_file():
            document = parse_toml(read_text(path), shown(path))
            name = canonical(document.get("project", {}).get("name", ""))
            is_package = document.get("tool", {}).get("uv", {}).get("package", "build-system" in document)
            if name and is_package and all(item.key != name for item in packages):
                return [LockedPackage(name, "", "pip", source=Source("path", str(path.parent), editable=True))]
    return []
