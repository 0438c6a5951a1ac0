"""Read uv.lock. It is a graph with markers on its edges; each package gets the marker of the paths to it."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from envcheck.formats.completeness import cut_short
from envcheck.formats.pip_spec import source_at
from envcheck.formats.pixi_lock import git_source
from envcheck.host.files import shown
from envcheck.model.locks import Artifact, Lock, LockedPackage
from envcheck.model.requirements import Source
from envcheck.model.text import some

Entry = dict[str, Any]
Paths = set[frozenset[str]]  # Any of these sets of markers, all of which must hold.

_MAX_PATHS = 64


def read_uv_lock(document: dict[str, Any], text: str, path: Path) -> Lock:
    """Return the lock in a TOML document. What only extras and development groups need has the category `optional`."""
    entries: list[Entry] = document.get("package", [])
    numbers = [number for number, line in enumerate(text.split("\n"), 1) if re.match(r"\s*\[\[package\]\]", line)]
    members = document.get("manifest", {}).get("members", ())
    local = [index for index, entry in enumerate(entries) if entry["name"] in members or _is_root(entry)]
    roots = [index for index in local if _is_root(entries[index])] or local
    main = (
        _reach(entries, [(index, "") for index in roots])
        if roots
        else {index: {frozenset[str]()} for index in range(len(entries))}
    )
    names = {entry["name"] for entry in entries}
    if absent := {edge["name"] for entry in entries for edge in entry.get("dependencies", ())} - names:
        raise cut_short(shown(path), f"it lacks {some(sorted(absent))}")
    reached = {
        "main": main,
        "optional": _reach(entries, [(index, group) for index in local for group in ("", *_groups(entries[index]))]),
    }
    for group in dict.fromkeys(group for index in roots for group in _groups(entries[index])):
        reached[group] = _reach(entries, [(index, group) for index in roots])
    packages = []
    for index, entry in enumerate(entries):
        package = LockedPackage(
            name=entry["name"],
            version=entry.get("version", ""),
            manager="pip",
            files=tuple(
                _artifact(item) for item in [*entry.get("wheels", ()), entry.get("sdist", {})] if "url" in item
            ),
            source=_source(entry.get("source", {}), path.parent),
            line=numbers[index] + 1 if len(numbers) == len(entries) else None,
        )
        by_marker: dict[str | None, tuple[str, ...]] = {}
        for category, found in reached.items():
            if found.get(index) and (category == "main" or found[index] != main.get(index)):
                marker = _marker(found[index])
                by_marker[marker] = (*by_marker.get(marker, ()), category)
        if "virtual" not in entry.get("source", {}):
            packages += [replace(package, marker=marker, categories=listed) for marker, listed in by_marker.items()]
    markers = tuple(document.get("supported-markers", ()))
    return Lock(
        shown(path), "uv", tuple(packages), environments=markers, requires_python=document.get("requires-python")
    )


def _marker(paths: Paths) -> str | None:
    ways = (" and ".join(f"({part})" for part in sorted(way)) for way in paths)
    return None if frozenset() in paths else " or ".join(sorted(ways))


def _is_root(entry: Entry) -> bool:
    return "." in (entry.get("source", {}).get(key) for key in ("editable", "virtual"))


def _groups(entry: Entry) -> dict[str, list[Entry]]:
    extras = {f"extra:{name}": edges for name, edges in entry.get("optional-dependencies", {}).items()}
    return extras | {f"group:{name}": edges for name, edges in entry.get("dev-dependencies", {}).items()}


def _reach(entries: list[Entry], starts: list[tuple[int, str]]) -> dict[int, Paths]:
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
        for edge in _groups(entry).get(node[1], ()) if node[1] else entry.get("dependencies", ()):
            onward = way | {edge["marker"]} if "marker" in edge else way
            for index in by_name[edge["name"]]:
                if all(edge[key] == entries[index].get(key) for key in ("version", "source") if key in edge):
                    queue += [
                        ((index, extra), onward) for extra in ("", *(f"extra:{name}" for name in edge.get("extra", ())))
                    ]
    return {index: paths for (index, group), paths in reached.items() if not group}


def _artifact(item: Entry) -> Artifact:
    algorithm, _, value = item.get("hash", "").partition(":")
    return Artifact(item["url"], value if algorithm == "sha256" else None)


def _source(source: Entry, folder: Path) -> Source | None:
    if "git" in source:
        return git_source(source["git"])
    address = next((source[key] for key in ("url", "editable", "directory", "path") if key in source), None)
    return source_at(address, folder, editable="editable" in source) if address else None
