"""Read uv.lock. It is a graph with markers on its edges; each package gets the marker of the paths to it."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from envcheck.base.files import shown
from envcheck.base.text import some
from envcheck.base.values import replace
from envcheck.project.formats.completeness import cut_short
from envcheck.project.formats.pip_spec import source_at
from envcheck.project.formats.pixi_lock import git_source
from envcheck.project.locks import Artifact, Lock, LockedPackage
from envcheck.project.requirements import Source

Entry = dict[str, Any]
Paths = set[frozenset[str]]  # Any of these sets of markers, all of which must hold.

_MAX_PATHS = 64


_MAX_VARIANTS = 64


def read_uv_lock(document: dict[str, Any], text: str, path: Path, member: str | None = None) -> Lock:
    """Return the lock in a TOML document. What only extras and development groups need has the category `optional`.

    With `member`, that project of the workspace takes the place of the root.
    """
    entries: list[Entry] = document.get("package", [])
    numbers = [number for number, line in enumerate(text.split("\n"), 1) if re.match(r"\s*\[\[package\]\]", line)]
    manifest = document.get("manifest", {})
    real_entries = len(entries)
    local = [
        index for index, entry in enumerate(entries) if entry["name"] in manifest.get("members", ()) or _is_root(entry)
    ]
    roots = [index for index in local if entries[index]["name"] == member]
    roots = roots or [index for index in local if _is_root(entries[index])] or list(local)
    if "requirements" in manifest or "dependency-groups" in manifest:
        entries = [*entries, _entry_for(manifest)]
        local.append(real_entries)
        roots.append(real_entries)

    conflicts = [[_conflict_name(item) for item in group] for group in document.get("conflicts", ())]
    reach = partial(_reach, entries, conflicting={name for group in conflicts for name in group})
    main = {index: {frozenset[str]()} for index in range(len(entries))}
    if roots:
        main = reach([(index, "") for index in roots])
    names = {entry["name"] for entry in entries}
    if absent := {edge["name"] for entry in entries for edge in entry.get("dependencies", ())} - names:
        raise cut_short(shown(path), f"it lacks {some(sorted(absent))}")
    reached = {
        "main": main,
        "optional": reach([(index, group) for index in local for group in ("", *_groups(entries[index]))]),
    }
    for group in dict.fromkeys(group for index in roots for group in _groups(entries[index])):
        reached[group] = reach([(index, group) for index in roots])
    packages = []
    for index, entry in enumerate(entries[:real_entries]):
        package = LockedPackage(
            name=entry["name"],
            version=entry.get("version", ""),
            manager="pip",
            files=tuple(
                _artifact(item) for item in [*entry.get("wheels", ()), entry.get("sdist", {})] if "url" in item
            ),
            source=_source(entry.get("source", {}), path.parent),
            line=numbers[index] + 1 if len(numbers) == real_entries else None,
        )
        by_marker: dict[str | None, tuple[str, ...]] = {}
        for category, found in reached.items():
            if found.get(index) and (category == "main" or found[index] != main.get(index)):
                marker = _marker(found[index])
                by_marker[marker] = (*by_marker.get(marker, ()), category)
        if "virtual" not in entry.get("source", {}):
            packages += [replace(package, marker=marker, categories=listed) for marker, listed in by_marker.items()]
    return Lock(
        shown(path),
        "uv",
        tuple(packages),
        environments=tuple(document.get("supported-markers", ())),
        variants=_variants(conflicts),
        groups=tuple(name.partition(":")[2] for name in reached if ":" in name),
        requires_python=document.get("requires-python"),
    )


def _entry_for(manifest: Entry) -> Entry:
    """Return an entry that stands for a script, or for a workspace's root that is no project."""

    def edges(requirements: list[Entry]) -> list[Entry]:
        kept = ({key: item[key] for key in ("name", "marker") if key in item} for item in requirements)
        return [edge | {"extra": item.get("extras", ())} for edge, item in zip(kept, requirements, strict=True)]

    groups = {name: edges(listed) for name, listed in manifest.get("dependency-groups", {}).items()}
    return {"name": "", "dependencies": edges(manifest.get("requirements", [])), "dev-dependencies": groups}


def _conflict_name(item: Entry) -> str:
    """Return what uv's markers call an extra, a group or a project that conflicts with another."""
    package = f"{len(item['package'])}-{item['package']}"
    for kind in ("extra", "group"):
        if kind in item:
            return f"{kind}-{package}-{item[kind]}"
    return f"project-{package}"


def _variants(conflicts: list[list[str]]) -> tuple[tuple[str, ...], ...]:
    """Return the choices among the conflicting items that uv allows, those with the fewest items first."""
    names = list(dict.fromkeys(name for group in conflicts for name in group))
    found: list[tuple[str, ...]] = [()]
    for chosen in found:
        start = names.index(chosen[-1]) + 1 if chosen else 0
        for name in names[start:]:
            is_allowed = not any(name in group and set(chosen) & set(group) for group in conflicts)
            if is_allowed and len(found) < _MAX_VARIANTS:
                found.append((*chosen, name))
    return tuple(found)


def _marker(paths: Paths) -> str | None:
    ways = (" and ".join(f"({part})" for part in sorted(way)) for way in paths)
    return None if frozenset() in paths else " or ".join(sorted(ways))


def _is_root(entry: Entry) -> bool:
    return "." in (entry.get("source", {}).get(key) for key in ("editable", "virtual"))


def _groups(entry: Entry) -> dict[str, list[Entry]]:
    extras = {f"extra:{name}": edges for name, edges in entry.get("optional-dependencies", {}).items()}
    return extras | {f"group:{name}": edges for name, edges in entry.get("dev-dependencies", {}).items()}


def _reach(entries: list[Entry], starts: list[tuple[int, str]], conflicting: Collection[str]) -> dict[int, Paths]:
    """Return the ways to each entry from some starts. A start is an entry with one of its extras or groups, or none."""
    by_name = defaultdict(list)
    for index, entry in enumerate(entries):
        by_name[entry["name"]].append(index)
    reached: dict[tuple[int, str], Paths] = defaultdict(set)
    queue = [(node, frozenset[str]()) for node in starts]
    for node, way in queue:
        if any(known <= way for known in reached[node]) or len(reached[node]) >= _MAX_PATHS:
            continue
        reached[node] = {known for known in reached[node] if not way <= known} | {way}
        entry = entries[node[0]]
        edges = entry.get("dependencies", ())
        if node[1]:
            edges = _groups(entry).get(node[1], ())
            kind, _, name = node[1].partition(":")
            choice = _conflict_name({"package": entry["name"], kind: name})
            if choice in conflicting:
                way = way | {f"extra == '{choice}'"}
        for edge in edges:
            for index in by_name[edge["name"]]:
                if any(edge[key] != entries[index].get(key) for key in ("version", "source") if key in edge):
                    continue
                markers = [edge.get("marker")]
                if "version" not in edge and len(by_name[edge["name"]]) > 1:  # A script's edges name no version.
                    markers.append(" or ".join(f"({item})" for item in entries[index].get("resolution-markers", ())))
                onward = way | set(filter(None, markers))
                extras = ("", *(f"extra:{extra}" for extra in edge.get("extra", ())))
                queue += [((index, extra), onward) for extra in extras]
    return {index: paths for (index, group), paths in reached.items() if not group}


def _artifact(item: Entry) -> Artifact:
    algorithm, _, value = item.get("hash", "").partition(":")
    return Artifact(item["url"], value if algorithm == "sha256" else None)


def _source(source: Entry, folder: Path) -> Source | None:
    if "git" in source:
        return git_source(source["git"])
    address = next((source[key] for key in ("url", "editable", "directory", "path") if key in source), None)
    if not address:
        return None
    return source_at(address, folder, editable="editable" in source)
