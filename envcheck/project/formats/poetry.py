"""Read Poetry's tables in pyproject.toml, and poetry.lock. Poetry's own library reads its version syntax."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from envcheck.base.names import canonical
from envcheck.base.values import replace
from envcheck.project.formats import tool_keys
from envcheck.project.formats.notes import Line
from envcheck.project.formats.pip_spec import read_pip_spec, source_in_table
from envcheck.project.formats.toml_file import TomlFile
from envcheck.project.locks import Artifact, Lock, LockedPackage
from envcheck.project.requirements import INDEX_STRATEGY, USUAL_INDEX, Requirement, Source

_TOP = ("tool", "poetry")
_PRIORITIES = ("default", "primary", "secondary", "supplemental", "explicit")


def poetry_requirements(file: TomlFile, own_name: str | None) -> Iterator[tuple[str, Requirement]]:
    """Yield each requirement with its group: empty for the main one, else `extra:NAME` or `group:NAME`."""
    tool_keys.POETRY.check(file.table(*_TOP), partial(file.line_of_key, table="tool.poetry"), file.unsolved)
    yield from _main_requirements(file)
    yield from (("group:dev", item) for item, _ in _table(file, "dev-dependencies"))
    for name, table in file.table(*_TOP, "group").items():
        tool_keys.POETRY_GROUP.check(table, file.line_of_key, file.unsolved)
        group = f"group:{canonical(name)}"
        yield from ((group, item) for item, _ in _table(file, "group", name, "dependencies"))
        # An included group is followed in the same way as a reference to the project's own extra.
        included = tuple(f"group:{canonical(other)}" for other in table.get("include-groups", ()))
        yield group, Requirement(own_name or "", "pip", "", file.name, None, groups=included)


def poetry_indexes(file: TomlFile) -> list[tuple[str, str]]:
    """Return the sources that Poetry searches for any package, as options.

    It takes the best release among the primary sources, and turns to a supplemental one only where those have none.
    PyPI is a primary source unless the project has one of its own.
    """
    sources = file.table(*_TOP).get("source", [])
    for source in sources:
        tool_keys.POETRY_SOURCE.check(source, file.line_of_key, file.unsolved)
    ordered = sorted(sources, key=lambda source: _PRIORITIES.index(_priority(source)))
    primary = [_address(source) for source in ordered if _priority(source) in ("default", "primary")]
    supplemental = [_address(source) for source in ordered if _priority(source) in ("secondary", "supplemental")]
    if not primary and USUAL_INDEX not in map(_address, sources):
        primary = [USUAL_INDEX]
    addresses = [*primary, *supplemental]
    if addresses in ([], [USUAL_INDEX]):
        return []
    strategy = "unsafe-first-match" if supplemental else "unsafe-best-match"
    options = [("--extra-index-url", address) for address in addresses[:-1]]
    return [*options, ("--index-url", addresses[-1]), (INDEX_STRATEGY, strategy)]


def _priority(source: dict[str, Any]) -> str:
    """Return a source's priority. Before Poetry 1.5, two of them were flags."""
    flags = [name for name in ("default", "secondary") if source.get(name)]
    return str(source.get("priority") or next(iter(flags), "primary")).lower()


def _address(source: dict[str, Any]) -> str:
    return str(source.get("url") or USUAL_INDEX)


def _main_requirements(file: TomlFile) -> Iterator[tuple[str, Requirement]]:
    extras = file.table(*_TOP, "extras")
    project = file.table("project")
    # Beside the standard lists, Poetry's table only adds detail to the packages of those lists.
    has_standard_list = bool(project.get("dependencies"))
    for requirement, is_optional in _table(file, "dependencies"):
        if is_optional:
            owners = [extra for extra, names in extras.items() if requirement.key in map(canonical, names)]
            yield from ((f"extra:{canonical(extra)}", requirement) for extra in owners or ["unlisted"])
        else:
            yield "", replace(requirement, constraint=has_standard_list and requirement.key != "python")


def _table(file: TomlFile, *keys: str) -> Iterator[tuple[Requirement, bool]]:
    """Yield the requirements in one table of dependencies, each with whether it is marked optional."""
    for name, entries in file.table(*_TOP, *keys).items():
        line = file.line_of_key(name, ".".join((*_TOP, *keys)))
        if not isinstance(entries, list):
            entries = [entries]
        for entry in entries:
            if not isinstance(entry, dict):
                entry = {"version": entry}
            yield _requirement(name, entry, file, line), bool(entry.get("optional"))


def _requirement(name: str, entry: dict[str, Any], file: TomlFile, line: Line) -> Requirement:
    from poetry.core.factory import Factory  # It takes longer to load than a whole `verify` of other projects.

    tool_keys.POETRY_DEPENDENCY.check(entry, lambda _key: line, file.unsolved)
    conditions: dict[str, Any] = {key: entry[key] for key in ("python", "platform", "markers") if key in entry}
    try:
        dependency = Factory.create_dependency(name, {"version": entry.get("version", "*"), **conditions})
    except (ValueError, TypeError) as error:
        raise line.error(f"cannot read the requirement of {name}: {error}", 'write it as in numpy = "^2.1"') from error
    text = name
    if entry.get("extras"):
        text += f"[{','.join(entry['extras'])}]"
    text += _specifier(str(dependency.constraint), replace(line, warnings=file.unsolved))
    if not dependency.marker.is_any():
        text += f"; {dependency.marker}"
    requirement = read_pip_spec(text, line, file.path.parent)
    if "source" in entry:
        requirement = replace(requirement, index=_source_called(entry["source"], file, line))
    return replace(requirement, source=source_in_table(entry, file.path.parent))


def _source_called(name: str, file: TomlFile, line: Line) -> str:
    addresses = {"pypi": USUAL_INDEX}
    addresses |= {source["name"].lower(): _address(source) for source in file.table(*_TOP).get("source", ())}
    if name.lower() not in addresses:
        raise line.error(f"there is no source called `{name}`", "add it under [[tool.poetry.source]]")
    return addresses[name.lower()]


def _specifier(constraint: str, line: Line) -> str:
    """Return a constraint, as Poetry prints it, in PEP 440. That has no alternatives, only bounds and exclusions."""
    choices = [re.sub(r"^(?=\d)", "==", choice) for choice in constraint.removeprefix("*").split(" || ")]
    if len(choices) == 1:
        return choices[0]
    first, last = SpecifierSet(choices[0]), SpecifierSet(choices[-1])
    bounds = [str(part).replace("==", ">=").removesuffix(".*") for part in first if part.operator in (">", ">=", "==")]
    bounds += [str(part) for part in last if part.operator in ("<", "<=")]
    bounds += [f"<={part.version}" for part in last if part.operator == "==" and "*" not in part.version]
    for below, above in pairwise(choices):
        gap = _between(SpecifierSet(below), SpecifierSet(above))
        if not gap:
            line.warn(f"versions between `{below}` and `{above}` are taken as allowed", "write one range")
        bounds += gap
    return ",".join(bounds)


def _between(below: SpecifierSet, above: SpecifierSet) -> list[str]:
    """Return the exclusions for the gap between two ranges, or none if it is no run of whole series."""
    ends = [Version(part.version).release for part in below if part.operator == "<"]
    starts = [(Version(part.version).release, part.operator) for part in above if part.operator in (">", ">=")]
    if not (ends and starts):
        return []
    end, (start, operator) = ends[0], starts[0]
    if operator == ">":
        return [] if start != end else [f"!={'.'.join(map(str, end))}"]
    for depth in (1, 2, 3):
        low, high = (*end, 0, 0)[:depth], (*start, 0, 0)[:depth]
        if low[:-1] == high[:-1] and not any(end[depth:] + start[depth:]) and high[-1] - low[-1] <= 100:
            return [f"!={'.'.join(map(str, (*low[:-1], number)))}.*" for number in range(low[-1], high[-1])]
    return []


def read_poetry_lock(file: TomlFile) -> Lock:
    """Return the lock. Before format 2.1 it does not say where a package applies, so each is then optional."""
    numbers = [number + 1 for number, line in enumerate(file.text.split("\n"), 1) if line.strip() == "[[package]]"]
    entries = file.document.get("package", [])
    packages = []
    for entry, number in zip(entries, numbers if len(numbers) == len(entries) else [None] * len(entries), strict=True):
        files = entry.get("files") or file.table("metadata", "files").get(entry["name"], ())
        package = LockedPackage(
            name=entry["name"],
            version=entry["version"],
            manager="pip",
            files=tuple(Artifact(item["file"], item["hash"].partition("sha256:")[2] or None) for item in files),
            source=_locked_source(entry, file),
            line=number,
        )
        for marker, categories in _categories_by_marker(entry).items():
            packages.append(replace(package, marker=marker, categories=categories))
    return Lock(file.name, "poetry", tuple(packages))


def _categories_by_marker(entry: dict[str, Any]) -> dict[str | None, tuple[str, ...]]:
    """Each group that needs a package may do so under a marker of its own."""
    found: dict[str | None, tuple[str, ...]] = defaultdict(tuple)
    for group in entry.get("groups") or [None]:
        marker = entry.get("markers")
        if isinstance(marker, dict):
            marker = marker.get(group)
        is_for_extra = (entry.get("optional") and group == "main") or "extra" in (marker or "")
        if is_for_extra or group is None:
            extras = re.findall(r'extra == "([^"]+)"', marker or "")
            found[None] += ("optional", *(f"extra:{canonical(name)}" for name in extras))
        elif group == "main":
            found[marker] += ("main",)
        else:
            found[marker] += (f"group:{canonical(group)}",)
    return found


def _locked_source(entry: dict[str, Any], file: TomlFile) -> Source | None:
    source = entry.get("source", {})
    key = {"git": "git", "url": "url", "directory": "path", "file": "path"}.get(source.get("type"))
    found = source_in_table({**entry, key: source["url"]}, file.path.parent) if key else None
    if found and key == "git":
        ref = source.get("reference") if source.get("reference") != "HEAD" else None
        return replace(found, ref=ref, commit=source.get("resolved_reference"), subdirectory=source.get("subdirectory"))
    return found
